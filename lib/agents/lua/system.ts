import { lstatSync, rmSync, writeFileSync } from 'node:fs';
import { rename, rmdir, unlink } from 'node:fs/promises';
import { constants, tmpdir } from 'node:os';
import path from 'node:path';
import { getSystemErrorMap } from 'node:util';
import * as z from 'zod';
import { own } from '../../format/values.ts';
import { newId } from '../../host/crypto.ts';
import { Halt } from '../errors.ts';
import { execute } from '../library/cmd.ts';
import { type ApiModule, bytes, define, type Scope } from '../library/define.ts';
import { anything, count, numeric, text } from '../values.ts';
import { type Device, openFile, standardInput } from './devices.ts';
import { Results } from './vm.ts';

/** Lua's io and os tell of a failure by returning nil, a message and a number. */
async function reported(subject: string, act: () => unknown): Promise<unknown> {
  try {
    return (await act()) ?? true;
  } catch (error) {
    const { errno } = error as NodeJS.ErrnoException;
    const cause = errno && getSystemErrorMap().get(errno)?.[1];
    if (!errno || !cause) throw error;
    return new Results(undefined, `${subject}${cause.replace(/^./, (first) => first.toUpperCase())}`, -errno);
  }
}

async function shell(command: string, scope: Scope, stdin = ''): Promise<{ stdout: Buffer; status: Results }> {
  const [program, flag] = process.platform === 'win32' ? ['cmd', '/C'] : ['/bin/sh', '-c'];
  const { code, signal, stdout, stderr } = await execute(program, [flag, command], scope, { stdin });
  scope.tell({ type: 'write', stream: 'stderr', bytes: stderr });
  const status = signal
    ? new Results(undefined, 'signal', constants.signals[signal])
    : new Results(code === 0 || undefined, 'exit', code);
  return { stdout, status };
}

async function shellAloud(command: string, scope: Scope, stdin?: string): Promise<Results> {
  const { stdout, status } = await shell(command, scope, stdin);
  scope.tell({ type: 'write', stream: 'stdout', bytes: stdout });
  return status;
}

async function pipe(command: string, mode: 'r' | 'w', scope: Scope): Promise<Device> {
  if (mode === 'w') {
    const sent: Buffer[] = [];
    return {
      write: (chunk) => void sent.push(chunk),
      close: () => shellAloud(command, scope, `${Buffer.concat(sent)}`),
    };
  }
  const { stdout, status } = await shell(command, scope);
  const unread = [stdout];
  return { read: async () => unread.pop() ?? Buffer.alloc(0), close: async () => status };
}

function temporaryFile(): string {
  const file = path.join(tmpdir(), `lua_${newId()}`);
  writeFileSync(file, '', { flag: 'wx', mode: 0o600 });
  return file;
}

const opened = (device: Device, { devices }: Scope): number => devices.push(device) - 1;
const at = (place: string, { workspace }: Scope): string => path.resolve(workspace.dir, place);
const UNABLE = new Results(undefined, 'Bad file descriptor', constants.errno.EBADF);

const onDevice = <Shape extends z.ZodRawShape>(
  params: Shape,
  act: (device: Device, args: z.output<z.ZodObject<Shape>>) => unknown,
) =>
  define({ id: count, ...params }, (args, { devices }) =>
    reported('', () => act(devices[(args as { id: number }).id] ?? {}, args as z.output<z.ZodObject<Shape>>)),
  );

/** The host's half of lua/io.lua. */
export const io: ApiModule = {
  open: define(
    {
      path: text,
      mode: z
        .string()
        .regex(/^[rwa](\+?b?|b\+)$/, 'is not a mode such as "r", "w" or "a+"')
        .default('r'),
    },
    ({ path, mode }, scope) =>
      reported(`${path}: `, async () => opened(await openFile(at(path, scope), mode.replace('b', '')), scope)),
  ),
  popen: define({ command: text, mode: z.enum(['r', 'w']).default('r') }, async ({ command, mode }, scope) =>
    opened(await pipe(command, mode, scope), scope),
  ),
  tmpfile: define({}, async (_, scope) => {
    const file = temporaryFile();
    return opened(await openFile(file, 'r+').finally(() => rmSync(file)), scope);
  }),
  standard: define({ stream: z.enum(['stdin', 'stdout', 'stderr']) }, ({ stream }, scope) =>
    opened(
      stream === 'stdin'
        ? standardInput(scope.signal)
        : { write: (bytes) => scope.tell({ type: 'write', stream, bytes }) },
      scope,
    ),
  ),
  read: onDevice({ most: count }, ({ read }, { most }) => (read ? read(most) : UNABLE)),
  write: onDevice({ content: bytes }, ({ write }, { content }) => (write ? write(Buffer.from(content)) : UNABLE)),
  seek: onDevice({ whence: z.enum(['set', 'cur', 'end']), offset: numeric(z.number().int()) }, ({ seek }, args) =>
    seek ? seek(args.whence, args.offset) : UNABLE,
  ),
  flush: onDevice({}, ({ flush }) => flush?.()),
  close: onDevice({}, ({ close }) => close?.()),
};

/** The parts of `os` that need the real machine. */
export const os: ApiModule = {
  execute: define(
    { command: text.optional() },
    ({ command }, scope) => command === undefined || shellAloud(command, scope),
  ),
  exit: define({ code: anything }, async ({ code = true }) => {
    throw new Halt('The agent called os.exit.', typeof code === 'boolean' ? Number(!code) : Number(code));
  }),
  getenv: define({ name: text }, ({ name }, { workspace }) => own(workspace.env, name)),
  remove: define({ path: text }, ({ path }, scope) => {
    const place = at(path, scope);
    return reported(`${path}: `, () => (lstatSync(place).isDirectory() ? rmdir(place) : unlink(place)));
  }),
  rename: define({ from: text, to: text }, ({ from, to }, scope) =>
    reported(`${from}: `, () => rename(at(from, scope), at(to, scope))),
  ),
  tmpname: define({}, temporaryFile),
};
