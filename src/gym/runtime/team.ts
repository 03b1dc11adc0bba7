import { ENVIRONMENT, type Teammate } from './events.ts';

/** The folder of the judge's calls. */
export const JUDGE = 'judge';
/** No member's name has a dot. */
export const SECOND_JUDGE = 'judge.2';

/** Names become folder names, so they are plain and differ by more than case. */
export function checkTeam(team: readonly Pick<Teammate, 'name'>[]): void {
  if (team.length === 0) throw new Error('A team needs a member.');
  const taken = new Set([ENVIRONMENT, JUDGE]);
  for (const { name } of team) {
    if (!/^\w[\w -]{0,63}$/.test(name))
      throw new Error(`The member name "${name}" must be up to 64 letters, digits, spaces, hyphens or underscores.`);
    if (taken.has(name.toLowerCase())) throw new Error(`The member name "${name}" is taken.`);
    taken.add(name.toLowerCase());
  }
}
