import type { JSX } from 'preact';
import { Entry } from '../../components/form.tsx';
import { Outcome } from '../../components/notices.tsx';
import { useAction } from '../../use-action.ts';
import { forgetKept, useKeptForm } from '../../use-kept.ts';
import { Options } from './options.tsx';
import type { StepProps } from './step.ts';

export function SurveyStep({ step: { moment, questions }, api, keptAs, follow }: StepProps<'survey'>): JSX.Element {
  const action = useAction();
  const key = `${keptAs}survey ${moment}`;
  const kept = useKeptForm(key);
  const send = async (fields: Record<string, string>): Promise<string> => {
    const answers = questions.flatMap(({ id, scale, choices }) => {
      const given = fields[`answers.${id}`];
      return given ? [[id, scale || choices ? Number(given) : given]] : [];
    });
    await follow(api.answer(moment, Object.fromEntries(answers)));
    await forgetKept(key);
    return '';
  };

  return (
    <form {...kept} class="card panel" onSubmit={action.submit(send)}>
      <h2>{moment === 'before' ? 'A few questions first' : 'One last step'}</h2>
      {questions.length > 0 && (
        <p class="about">There are no right or wrong answers, and they do not affect your rating.</p>
      )}
      {questions.map(({ id, text, scale, choices, optional }) => {
        const [question, options] = [optional ? `${text} (optional)` : text, scale ?? choices];
        return options ? (
          <Options key={id} name={`answers.${id}`} question={question} options={options} required={!optional} />
        ) : (
          <Entry key={id} label={question}>
            <textarea name={`answers.${id}`} rows={3} maxLength={2000} required={!optional} />
          </Entry>
        );
      })}
      <Outcome action={action} />
      <div class="controls">
        <button type="submit" class="primary" disabled={action.isBusy}>
          {moment === 'before' ? 'Continue' : 'Finish the study'}
        </button>
      </div>
    </form>
  );
}
