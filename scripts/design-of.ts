import { type Design, DesignBuilder } from '../src/rating/design.ts';

interface Row {
  agent: string;
  worker: string;
  task?: string;
  score: number | string;
  day?: number;
}

export function designOf(episodes: Row[]): Design {
  const builder = new DesignBuilder();
  for (const { agent, worker, task, score, day } of episodes) builder.add(agent, worker, task, Number(score), day);
  return builder.build();
}
