import type { JSX } from 'preact';
import type { NewStudy } from '../../../../../src/study/studies/definition.ts';
import { List, Select, Text } from './draft.tsx';

type Survey = NewStudy['survey'];

const WHEN = { both: 'Before and after', before: 'Before', after: 'After' };
const KINDS = { scale: 'A scale', choices: 'One of several choices', text: 'Free text' };

const nonBlank = (lines: string[] | undefined): string[] | undefined => lines?.filter((line) => line.trim() !== '');

/** Without the blank lines that were typed among the options. */
export const withTidySurvey = ({ survey, ...study }: NewStudy): NewStudy => ({
  ...study,
  survey: survey?.map((question) => ({
    ...question,
    scale: nonBlank(question.scale),
    choices: nonBlank(question.choices),
  })),
});

export function SurveyEditor({ survey, onChange }: { survey: Survey; onChange(survey: Survey): void }): JSX.Element {
  if (!survey) {
    return (
      <>
        <p>
          They ask about familiarity, trust, willingness to delegate and the Human Agency Scale. You can edit them once
          the study exists.
        </p>
        <button type="button" onClick={() => onChange([])}>
          Write my own instead
        </button>
      </>
    );
  }
  return (
    <List noun="Question" items={survey} blank={{ id: '', text: '', scale: [] }} onChange={onChange}>
      {({ id, text, when = 'both', scale, choices, optional }, change, at) => {
        const kind = scale ? 'scale' : choices ? 'choices' : 'text';
        const options = scale ?? choices ?? [];
        const setOptions = (as: keyof typeof KINDS, lines: string[]): void =>
          change({ scale: as === 'scale' ? lines : undefined, choices: as === 'choices' ? lines : undefined });
        return (
          <>
            <Text
              name={`survey.${at}.text`}
              label="Question"
              value={text}
              onChange={(value) => change({ text: value })}
            />
            <div class="row">
              <Text
                name={`survey.${at}.id`}
                label="Question id"
                value={id}
                onChange={(value) => change({ id: value })}
              />
              <Select label="Asked" value={when} options={WHEN} onChange={(value) => change({ when: value })} />
              <Select label="Answer" value={kind} options={KINDS} onChange={(value) => setOptions(value, options)} />
            </div>
            {kind !== 'text' && (
              <Text
                name={`survey.${at}.${kind}`}
                label="Options, one a line"
                rows={5}
                value={options.join('\n')}
                onChange={(lines = '') => setOptions(kind, lines.split('\n'))}
              />
            )}
            <label class="tick">
              <input type="checkbox" checked={optional} onChange={() => change({ optional: !optional })} />
              Optional
            </label>
          </>
        );
      }}
    </List>
  );
}
