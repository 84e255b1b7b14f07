import { byStep } from '../../protocol/catalog/by-step.ts';
import type { ProcedureInfo } from '../../protocol/catalog/catalog.ts';
import { indent, oneLine, paint, plain } from '../output.ts';

export const section = (title: string, lines: readonly string[]): string[] =>
  lines.length > 0 ? ['', paint('bold', title), ...lines.map((line) => indent(line))] : [];

const prose = (text: string): string => plain(text.trim());
const bullets = (items: readonly string[]): string[] => items.map((item) => `- ${prose(item)}`);

function flow(info: ProcedureInfo): string[] {
  const next = new Map(info.edges.map(({ from, to }) => [from, to]));
  const branches = byStep(info.branches, ({ router }) => router);
  const yields = byStep([...info.questions, ...info.outputs], ({ step }) => step);
  const width = Math.max(...info.step_details.map(({ name }) => name.length));
  return info.step_details.map(({ name, kind, description, branch_on }) => {
    const keys = yields(name)
      .map((key) => key.name)
      .join(', ');
    const details = (): string[] => {
      switch (kind) {
        case 'decision':
        case 'execution':
        case 'client_task':
          return [`${keys ? `gives ${keys} ` : ''}→ ${next.get(name)}`];
        case 'router':
          return branches(name).map(({ value, to }) => `${branch_on} = ${value} → ${to}`);
        case 'end':
          return [];
      }
    };
    const head =
      `${paint('cyan', name.padEnd(width))}  ${paint('dim', kind.padEnd(11))}  ${oneLine(description ?? '', 400)}`.trimEnd();
    return [head, ...details().map((line) => indent(oneLine(line, 400), width + 15))].join('\n');
  });
}

export function procedureView(info: ProcedureInfo, target: string): string {
  const inputLines = (step: string): string[] =>
    info.inputs
      .filter((input) => input.step === step)
      .map(({ name, type, description }) => prose(`${name} (${type})${description ? `: ${description}` : ''}`));
  const { interpreter, packages = [], tools = [] } = info.requires ?? {};
  const needs = [
    ...(interpreter ? [`${interpreter.name}${interpreter.version ? ` ${interpreter.version} or later` : ''}`] : []),
    ...packages,
    ...tools,
  ];
  const typed = /^[\w@./-]+$/.test(target) ? target : `'${plain(target).replaceAll("'", "'\\''")}'`;
  return [
    `${paint('bold', info.name)}${paint('dim', `@${info.revision}`)}${'retired' in info && info.retired ? ' (retired)' : ''}`,
    prose(info.description),
    ...section('Purpose', [prose(info.purpose)]),
    ...section('Use it when', bullets(info.trigger_when)),
    ...section('Do not use it when', bullets(info.do_not_use_when)),
    ...section('Avoid', bullets(info.anti_patterns)),
    ...section('Input', inputLines(info.start.step)),
    ...section('Steps', flow(info)),
    ...section('Controls', [
      ...info.approvals.map((step) => `${step} is an approval, which only a second person may answer`),
      ...(info.executor ? ['Only workers may run its scripts and models: aip worker --all'] : []),
    ]),
    ...section('Result', inputLines(info.end.step)),
    ...section('Requires', needs),
    ...section('Run it', [
      `aip run ${typed} --interactive`,
      `aip info ${typed} --example-input > start.json && aip run ${typed} --input start.json`,
    ]),
  ].join('\n');
}
