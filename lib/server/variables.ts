// Not util.parseEnv, which cuts 'a'b' short, and takes the next line for the value of a name that has only spaces.
import { parse } from 'dotenv';
import { Refusal } from '../engine/refusal.ts';
import { didYouMean } from '../format/wording.ts';
import type { Env } from '../host/paths.ts';
import { SOURCES } from './settings.ts';

const KNOWN = [...SOURCES.map(({ variable }) => variable), 'AIP_SERVER_CONFIG', 'AIP_STEP_TIMEOUT'];
const OUR_PREFIX = /^AIP_(SERVER|BACKEND|OIDC)_/i;
/** Kubernetes and Docker's links set these for a service that is called aip-server. */
const SERVICE_ADDRESS = /_SERVICE_(HOST|PORT)|_PORT_\d+_(TCP|UDP)/;
/** The name that a line means to set, in the syntax of any shell, and what follows it. */
const ASSIGNMENT = /^\s*(?:export\s+|set\s+"?|\$env:)?(\w+)\s*[=:]?(.*)$/is;

function unknownName(name: string): string | undefined {
  const isOurs = OUR_PREFIX.test(name) || KNOWN.includes(name.toUpperCase());
  if (!isOurs || KNOWN.includes(name) || SERVICE_ADDRESS.test(name)) return undefined;
  return `${name} is no setting.${didYouMean(name, KNOWN) || ' `aip server --example-config` lists them.'}`;
}

/** Readers of .env files differ on these, and a token that is misread is a weak one. No message quotes the value. */
function doubtAbout(name: string, line: string, written: string): string | undefined {
  if (!Object.hasOwn(parse(line), name)) return `Write this line as ${name}=value.`;
  const value = written.trimStart();
  const quoted = /^(["'`])(.*)\1(\s+#.*)?\s*$/s.exec(value);
  if (!quoted && /^["'`“”‘’]/.test(value)) return `The value of ${name} needs a straight quote at each end.`;
  const uncommented = quoted?.[2] ?? written.replace(/\s#.*/s, '');
  const fix = "Put the value in 'single quotes' if that is part of it";
  if (!quoted && uncommented.includes('#'))
    return `A "#" would cut the value of ${name} short. ${fix}, or a space before a comment.`;
  if (quoted?.[1] !== "'" && /\$\{|^\s*\$[A-Z_]+\s*$/.test(uncommented))
    return `The value of ${name} names a variable with "$", and none is expanded here. ${fix}.`;
  return undefined;
}

function refuse(faults: string[]): void {
  if (faults.length > 0) throw new Refusal('invalid_request', faults.join('\n'));
}

/** The file may serve other programs too, so only the lines that are meant for the server are judged. */
export function readEnvFile(file: string, text: string): Env {
  const variables = parse(text);
  refuse(
    text.split('\n').flatMap((line, index) => {
      const [, name = '', written = ''] = ASSIGNMENT.exec(line) ?? [];
      const fault = KNOWN.includes(name)
        ? (doubtAbout(name, line, written) ??
          (Object.hasOwn(variables, name) ? undefined : `${name} is inside a quote that an earlier line left open.`))
        : unknownName(name);
      return fault ? [`${file}:${index + 1}: ${fault}`] : [];
    }),
  );
  return variables;
}

export function checkVariableNames(env: Env): void {
  refuse(Object.keys(env).flatMap((name) => unknownName(name)?.replace(/^/, 'The environment: ') ?? []));
}
