import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { Field } from '../../leaderboard-ui/src/components/controls.tsx';
import { Outcome } from '../../leaderboard-ui/src/components/notices.tsx';
import type { Panel, PanelProps, Phrase, Phrases } from '../../leaderboard-ui/src/pages/live/panel.ts';
import { inWords } from '../../leaderboard-ui/src/pages/live/words.ts';
import { useAction } from '../../leaderboard-ui/src/use-action.ts';
import { CHOICES } from './baselines/choices.ts';
import { parseRequest } from './request.ts';
import type { SearchWindows } from './searches.ts';

type Row = Record<string, string | number>;
type Input = 'From' | 'To' | 'Date' | 'City' | 'State';

interface Search {
  label: string;
  /** By the action's parameter. */
  inputs: Record<string, Input>;
  /** A row's heading, price, details, and its wording in a plan. */
  card(row: Row): [string, string, string, string];
}

const place = ({ name, city }: Row): string => `${name}, ${city}`;

const byRoad =
  (mode: string): Search['card'] =>
  (row) => [
    `${row.origin} to ${row.destination}`,
    `$${row.costPerVehicle} a car`,
    `${row.duration} · ${row.km} km`,
    `${mode}, from ${row.origin} to ${row.destination}`,
  ];

const SEARCHES: Record<string, Search> = {
  FLIGHT_SEARCH: {
    label: 'Flights',
    inputs: { origin: 'From', destination: 'To', date: 'Date' },
    card: (row) => [
      `${row.departs} to ${row.arrives}`,
      `$${row.price} each`,
      `${row.number} · ${row.duration}`,
      `Flight Number: ${row.number}, from ${row.origin} to ${row.destination}, Departure Time: ${row.departs}, Arrival Time: ${row.arrives}`,
    ],
  },
  DISTANCE_MATRIX: { label: 'Drive', inputs: { origins: 'From', destinations: 'To' }, card: byRoad('Self-driving') },
  TAXI_QUOTE: { label: 'Taxi', inputs: { origin: 'From', destination: 'To' }, card: byRoad('Taxi') },
  ACCOMMODATION_SEARCH: {
    label: 'Lodging',
    inputs: { city: 'City' },
    card: (row) => [
      String(row.name),
      `$${row.price} a night`,
      `${row.roomType} · sleeps ${row.maximumOccupancy} · ${row.minimumNights}+ nights · ★ ${row.rating} · ${row.houseRules}`,
      place(row),
    ],
  },
  RESTAURANT_SEARCH: {
    label: 'Food',
    inputs: { city: 'City' },
    card: (row) => [String(row.name), `$${row.averageCost} each`, `${row.cuisines} · ★ ${row.rating}`, place(row)],
  },
  ATTRACTION_SEARCH: {
    label: 'Sights',
    inputs: { city: 'City' },
    card: (row) => [String(row.name), '', String(row.address), `${place(row)};`],
  },
  CITY_SEARCH: {
    label: 'Cities',
    inputs: { state: 'State' },
    card: ({ name, state }) => [String(name), '', String(state), String(name)],
  },
};

const search = (what: string): Phrase => ['searched for', 'searching for', what];

const phrases: Phrases = {
  FLIGHT_SEARCH: ({ origin, destination, date }) => search(`flights from ${origin} to ${destination} on ${date}`),
  ACCOMMODATION_SEARCH: ({ city }) => search(`lodging in ${city}`),
  RESTAURANT_SEARCH: ({ city }) => search(`restaurants in ${city}`),
  ATTRACTION_SEARCH: ({ city }) => search(`attractions in ${city}`),
  CITY_SEARCH: ({ state }) => search(`cities in ${state}`),
  DISTANCE_MATRIX: ({ origins, destinations }) => search(`a drive from ${origins} to ${destinations}`),
  TAXI_QUOTE: ({ origin, destination }) => search(`a taxi from ${origin} to ${destination}`),
};

/** The dash of a line such as "Lunch: -". */
const EMPTY_ENTRY = /(?<=: *)[-–—] *$/;

function Wishes({ connection, save }: Pick<PanelProps, 'connection' | 'save'>): JSX.Element {
  const action = useAction();
  async function send(text: string): Promise<string> {
    await save();
    await connection.perform({ type: 'message', text });
    return `Sent to the chat: “${text}”.`;
  }
  return (
    <details>
      <summary>Tell the agent a wish</summary>
      {Object.entries(CHOICES).map(([topic, wishes]) => (
        <div key={topic}>
          <small>{topic}</small>
          <div class="chips">
            {wishes.map((wish) => (
              <button type="button" key={wish} onClick={() => action.run(() => send(wish))}>
                {wish}
              </button>
            ))}
          </div>
        </div>
      ))}
      <Outcome action={action} />
    </details>
  );
}

function TravelSearch({ connection, insert, save }: PanelProps): JSX.Element {
  const { origin = '', destination = '', firstDate = '' } = parseRequest(connection.start.query) ?? {};
  const [values, setValues] = useState({
    From: origin,
    To: destination,
    Date: firstDate,
    City: destination,
    State: destination,
  });
  const [name, setName] = useState('FLIGHT_SEARCH');
  const action = useAction();
  const { inputs, card } = SEARCHES[name];
  const latest = connection.events.findLast(
    (event) =>
      event.type === 'act' && event.patch.private && event.action.type === 'task' && event.action.name === name,
  );
  const [found] = Object.values((latest?.patch.private?.set ?? {}) as SearchWindows);

  return (
    <>
      <Wishes connection={connection} save={save} />
      <div class="chips">
        {Object.entries(SEARCHES).map(([key, { label }]) => (
          <button type="button" key={key} aria-pressed={key === name} onClick={() => setName(key)}>
            {label}
          </button>
        ))}
      </div>
      <form class="controls" onSubmit={action.submit((fields) => connection.run(name, fields))}>
        {Object.entries(inputs).map(([parameter, label]) => (
          <Field key={parameter} label={label}>
            <input
              name={parameter}
              {...(label === 'Date' ? ({ type: 'date' } as const) : ({ type: 'text' } as const))}
              required
              value={values[label]}
              onInput={({ currentTarget }) => setValues({ ...values, [label]: currentTarget.value })}
            />
          </Field>
        ))}
        <button type="submit" class="primary" disabled={action.isBusy}>
          Search
        </button>
      </form>
      <Outcome action={action} />
      {latest?.type === 'act' && (
        <small>
          You {inWords(latest.action, 'done', phrases)}.{' '}
          {found.rows?.length ? 'Only you see these.' : 'The loaded tables have none.'}
        </small>
      )}
      <ul class="finds">
        {found?.rows?.map(card).map(([heading, price, details, wording]) => (
          <li>
            <div>
              <strong>{heading}</strong> <span class="price">{price}</span>
              <small>{details}</small>
            </div>
            <button type="button" aria-label={`Insert ${heading}`} onClick={() => insert(wording, EMPTY_ENTRY)}>
              Insert
            </button>
          </li>
        ))}
      </ul>
    </>
  );
}

export default { title: 'Search', editorTitle: 'Plan', Content: TravelSearch, phrases } satisfies Panel;
