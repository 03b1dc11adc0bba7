import type { JSX } from 'preact';

interface Props {
  name: string;
  question: string;
  options: string[];
  required: boolean;
}

/** One answer among several. Its value is its number, from 1. */
export function Options({ name, question, options, required }: Props): JSX.Element {
  const fitsInARow = options.length <= 5 && options.every((option) => option.length <= 14);
  return (
    <fieldset class={fitsInARow ? 'options in-a-row' : 'options'}>
      <legend>{question}</legend>
      <div>
        {options.map((option, at) => (
          <label key={option}>
            <input type="radio" name={name} value={at + 1} required={required} />
            {option}
          </label>
        ))}
      </div>
    </fieldset>
  );
}
