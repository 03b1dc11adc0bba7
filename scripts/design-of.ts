import { type Design, DesignBuilder } from '../src/rating/design.ts';

export function designOf(episodes: { agent: string; worker: string; task?: string; score: number | string }[]): Design {
  const builder = new DesignBuilder();
  for (const { agent, worker, task, score } of episodes) builder.add(agent, worker, task, Number(score));
  return builder.build();
}
