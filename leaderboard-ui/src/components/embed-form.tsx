import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { EMBED_ROWS, type Slice } from '../../../src/http/pages.ts';
import { Field } from './controls.tsx';
import './embed-form.css';
import { Snippet } from './snippet.tsx';

export interface EmbedProps {
  board: { id: string; title: string; visibility: string };
  /** The release and the filters to show. */
  slice: Slice;
}

const USUAL_HEIGHT = 800;
const THEMES = { '': 'Follow the reader’s', light: 'Light', dark: 'Dark' };
const ROW_COUNTS = [3, 5, EMBED_ROWS.usual, 20, 50, EMBED_ROWS.most];

/** The embed is tallest at these widths: its narrowest, and the narrowest that shows every detail. At others its rows spread out. */
const TALLEST_AT = [320, 480];

async function fittingHeight(frame: HTMLIFrameElement): Promise<number> {
  await frame.contentDocument?.fonts.ready;
  const heights = TALLEST_AT.map((width) => {
    frame.style.cssText = `width:${width}px;max-width:none;height:0`;
    // Lays the frame out at that size now.
    frame.getBoundingClientRect();
    return frame.contentDocument?.documentElement.scrollHeight ?? USUAL_HEIGHT;
  });
  frame.style.cssText = '';
  return 10 * Math.ceil(Math.max(...heights) / 10);
}

function snippetOf(attributes: Record<string, string>): string {
  const escaped = (text: string): string => text.replaceAll('&', '&amp;').replaceAll('"', '&quot;');
  const written = Object.entries(attributes).map(([name, value]) => `${name}="${escaped(value)}"`);
  return `<iframe ${written.join(' ')}></iframe>`;
}

export function EmbedForm({ board, slice }: EmbedProps): JSX.Element {
  const [theme, setTheme] = useState('');
  const [limit, setLimit] = useState(String(EMBED_ROWS.usual));
  const [measured, setMeasured] = useState<{ path: string; height: number }>();
  if (board.visibility === 'private')
    return <p class="notice">This board is private, and an embed shows only what the public may see.</p>;

  const path = `/embed?${new URLSearchParams({ board: board.id, ...slice, ...(theme && { theme }), limit })}`;
  const title = slice.release ? `${board.title}, release ${slice.release}` : `Leaderboard: ${board.title}`;
  const height = String(measured?.height ?? USUAL_HEIGHT);
  const style = 'width:100%;max-width:640px;border:0';
  return (
    <div class="embed-preview">
      <div class="controls">
        <Field label="Theme">
          <select value={theme} onChange={({ currentTarget }) => setTheme(currentTarget.value)}>
            {Object.entries(THEMES).map(([value, text]) => (
              <option key={value} value={value}>
                {text}
              </option>
            ))}
          </select>
        </Field>
        <Field label="Rows">
          <select value={limit} onChange={({ currentTarget }) => setLimit(currentTarget.value)}>
            {ROW_COUNTS.map((rows) => (
              <option key={rows}>{rows}</option>
            ))}
          </select>
        </Field>
      </div>
      {measured?.path === path ? (
        <Snippet
          label="HTML for your page"
          text={snippetOf({ src: location.origin + path, title, height, style, loading: 'lazy' })}
        />
      ) : (
        <p aria-busy="true">Measuring the frame…</p>
      )}
      {/* A new frame for each address, so that the Back button does not step through them. */}
      <iframe
        key={path}
        src={path}
        title={`Preview: ${title}`}
        height={height}
        onLoad={async ({ currentTarget }) => setMeasured({ path, height: await fittingHeight(currentTarget) })}
      />
    </div>
  );
}
