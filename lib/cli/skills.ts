import path from 'node:path';
import { AipError, NotFound } from '../client/errors.ts';
import { codingAgent, codingAgents, install, installState, remove } from '../client/skills/agent-skills.ts';
import { expandHome } from '../host/paths.ts';
import { print, printRows, tell } from './output.ts';

const STATES = { absent: '-', installed: 'installed', foreign: 'not ours' };

function placesFor(agent: string | undefined, dir: string | undefined): string[] {
  if (agent && dir) throw new AipError('invalid_request', 'Name an agent or give --path, not both.');
  if (dir) return [path.resolve(expandHome(dir))];
  if (agent) return [codingAgent(agent, process.env).skillsDir];
  return codingAgents(process.env).flatMap(({ found, skillsDir }) => (found ? [skillsDir] : []));
}

/** One folder that is in the way does not keep the other agents from their skills. */
function eachSkill(places: string[], skills: readonly string[], act: (place: string, skill: string) => void): void {
  for (const place of places) {
    for (const skill of skills) {
      try {
        act(place, skill);
      } catch (error) {
        tell((error as Error).message);
        process.exitCode = 1;
      }
    }
  }
}

export function installSkills(skills: readonly string[], agent?: string, dir?: string): void {
  const places = placesFor(agent, dir);
  if (places.length === 0)
    throw new NotFound('not_found', 'No agent was found on this machine. Name one from `skill list`, or give --path.');
  eachSkill(places, skills, (place, skill) => print(`installed ${install(place, skill)}`));
}

export function removeSkills(skills: readonly string[], agent?: string, dir?: string): void {
  let removed = 0;
  eachSkill(placesFor(agent, dir), skills, (place, skill) => {
    const folder = remove(place, skill);
    if (!folder) return;
    removed++;
    print(`removed ${folder}`);
  });
  if (removed === 0) tell('Nothing was removed.');
}

export function listSkills(skills: readonly string[], json?: boolean): void {
  const rows = codingAgents(process.env).map(({ name, found, skillsDir }) => ({
    agent: name,
    found,
    path: skillsDir,
    skills: Object.fromEntries(skills.map((skill) => [skill, installState(skillsDir, skill)])),
  }));
  type Row = (typeof rows)[number];
  printRows(rows, json, '', {
    AGENT: (row) => row.agent,
    FOUND: (row) => (row.found ? 'yes' : 'no'),
    ...Object.fromEntries(
      skills.map((skill) => [skill.toUpperCase(), (row: Row) => STATES[row.skills[skill] ?? 'absent']]),
    ),
    FOLDER: (row) => row.path,
  });
}
