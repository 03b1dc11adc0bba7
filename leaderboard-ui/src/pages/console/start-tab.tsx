import type { ComponentChildren, JSX } from 'preact';
import type { Board } from '../../../../src/client/index.ts';
import { SITE_DEFAULTS } from '../../../../src/site/branding.ts';
import { client, type PageProps } from '../../api.ts';
import { Embed } from '../../components/embed.tsx';
import { Loaded } from '../../components/loaded.tsx';
import { count } from '../../format.ts';
import { href } from '../../location.ts';
import { useLoad } from '../../use-load.ts';
import { hasPlatform } from './has-platform.ts';

/** What `main` is called until its operator names it. */
const FIRST_TITLE = 'Human–agent teams';

interface Step {
  title: string;
  text: ComponentChildren;
  link: [address: string, text: string];
  /** What the step has led to, once it is done. */
  done?: string | false;
  form?: ComponentChildren;
}

const addressOf = (tab: string): string => href('/console', { tab });

const stepsOf = (siteName: string, board: Board): Step[] => [
  {
    title: 'Name your site',
    text: 'Give it your lab’s name, logo and colour, and say what it measures.',
    link: [addressOf('site'), 'Name the site'],
    done: siteName !== SITE_DEFAULTS.name && `The site is called “${siteName}”.`,
  },
  {
    title: 'Name this board',
    text: (
      <>
        A board is a set of episodes that are rated together. You can also{' '}
        <a href={addressOf('boards')}>make another</a>.
      </>
    ),
    link: [addressOf('settings'), 'Name the board'],
    done: (board.title !== FIRST_TITLE || board.description !== '') && `The board is called “${board.title}”.`,
  },
  {
    title: 'Add episodes',
    text: (
      <>
        An episode is one agent, one worker and one score. Upload a spreadsheet of them, or try a sample file first.
        <StudyLink />
      </>
    ),
    link: [addressOf('upload'), 'Upload a file'],
    done: board.episodes > 0 && `The board rates ${count(board.episodes, 'episode')}.`,
  },
  {
    title: 'Cut a release',
    text: 'A release fixes today’s ranks at a permanent address, which others can cite.',
    link: [addressOf('releases'), 'Cut a release'],
    done: board.releases && `The latest release is “${board.releases[0].name}”.`,
  },
  {
    title: 'Embed it',
    text: `Copy a snippet that shows ${board.releases ? 'the latest release' : 'the board'} on a page of your own. This site cannot see that page, so this step gets no tick.`,
    link: [href('/', { board: board.id }), 'See the leaderboard'],
    form: board.episodes > 0 && (
      <Embed board={board} slice={board.releases ? { release: board.releases[0].name } : {}} />
    ),
  },
];

function StudyLink(): JSX.Element | null {
  const platform = useLoad(hasPlatform, []);
  return platform.data ? (
    <>
      {' '}
      To collect new ones, <a href={addressOf('studies')}>run a study</a>.
    </>
  ) : null;
}

export function StartTab({ board }: PageProps): JSX.Element {
  const load = useLoad(() => Promise.all([client.call('GET /api/v1/site'), client.boards()]), []);
  return (
    <Loaded load={load}>
      {([site, boards]) => {
        const steps = stepsOf(site.name, boards.find(({ id }) => id === board.id) ?? board);
        const next = steps.find(({ done }) => !done);
        return (
          <ol class="card checklist" aria-label="Get started">
            {steps.map((step) => (
              <li key={step.title} class={step.done ? 'is-done' : undefined}>
                <div>
                  <h2>
                    {step.title} {step.done && <span class="tag good">Done</span>}
                  </h2>
                  <p class="about typed">{step.done || step.text}</p>
                </div>
                <a class={step === next ? 'button primary' : 'button'} href={step.link[0]}>
                  {step.link[1]}
                </a>
                {step.form}
              </li>
            ))}
          </ol>
        );
      }}
    </Loaded>
  );
}
