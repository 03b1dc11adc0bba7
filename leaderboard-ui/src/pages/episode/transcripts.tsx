import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { EvidenceAnswer } from '../../../../src/evidence/visibility.ts';
import type { PageProps } from '../../api.ts';
import { Field } from '../../components/controls.tsx';
import { Section } from '../../components/figures.tsx';
import { Loaded } from '../../components/loaded.tsx';
import { useLoad } from '../../use-load.ts';
import { TranscriptViewer } from '../../viewer/transcript-viewer.tsx';

type Props = Pick<PageProps, 'api'> & { evidence: EvidenceAnswer };

export function Transcripts({ api, evidence }: Props): JSX.Element | null {
  const names = evidence.files.filter(({ kind }) => kind === 'transcript').map(({ name }) => name);
  const [chosen, choose] = useState<string>();
  const name = names.find((one) => one === chosen) ?? names[0];
  if (name === undefined) return null;
  return (
    <Section title="Transcript">
      {names.length > 1 && (
        <div class="controls">
          <Field label="Log">
            <select value={name} onChange={({ currentTarget }) => choose(currentTarget.value)}>
              {names.map((one) => (
                <option key={one}>{one}</option>
              ))}
            </select>
          </Field>
        </div>
      )}
      <FileView key={name} api={api} number={evidence.episode} name={name} />
    </Section>
  );
}

/** A log in the viewer, and any other text as it is written. Nothing is taken for markup. */
export function FileView({ api, number, name }: Pick<Props, 'api'> & { number: number; name: string }): JSX.Element {
  const load = useLoad(() => api.viewEvidence(number, name), []);
  return (
    <Loaded load={load}>
      {({ transcript, text, problem }) => (
        <>
          {transcript && <TranscriptViewer transcript={transcript} />}
          {text !== undefined && (
            // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be focusable
            <section class="card panel file-text" aria-label={name} tabIndex={0}>
              {text}
            </section>
          )}
          {problem && <p class="about">{problem}</p>}
        </>
      )}
    </Loaded>
  );
}
