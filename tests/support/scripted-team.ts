const PLAN = `Day 1:
Current City: from Harrowgate to Brinmoor
Transportation: Self-driving, from Harrowgate to Brinmoor
Accommodation: Old ferry house, Brinmoor
Day 2:
Current City: Brinmoor
Breakfast: Heron Tea Room, Brinmoor
Attraction: Tide Clock, Brinmoor
Lunch: Heron Pizza Hatch, Brinmoor
Dinner: The Early Heron, Brinmoor
Accommodation: Old ferry house, Brinmoor
Day 3:
Current City: from Brinmoor to Harrowgate
Transportation: Self-driving, from Brinmoor to Harrowgate`;

/** Each step follows from what the prompt shows of the last, so a task completes only if its actions work. */
function nextAction({ system, prompt }) {
  const shows = (component, pattern) =>
    pattern.test(new RegExp(`<${component}>(.*)</${component}>`, 's').exec(prompt)[1]);
  if (shows('\\w+_editor', /\S/)) return 'FINISH()';
  if (system.includes('travel plan'))
    return shows('search_output', /Old ferry/) ? `EDITOR_UPDATE(text=${PLAN})` : 'ACCOMMODATION_SEARCH(city=Brinmoor)';
  if (system.includes('notebook'))
    return shows('jupyter_history', /\(40, 5\)/)
      ? 'EDITOR_UPDATE(text=At sea, wind delays ferries.)'
      : 'EXECUTE_JUPYTER_CELL(code=import pandas\npandas.read_csv("crossings.csv").shape)';
  if (shows('library', /\S/)) return 'LIBRARY_TO_DRAFT(example=)';
  const found = (field) =>
    JSON.stringify([...prompt.matchAll(new RegExp(`${field}: (.+)`, 'g'))].map(([, value]) => value));
  return shows('search_window', /title/)
    ? `ADD_PAPER_TO_LIBRARY(titles=${found('title')}, links=${found('link')})`
    : 'SEARCH_ARXIV(query=frost orchard sensors temperature)';
}

/** Plays every model of a session: the agent asks once, the user answers, and the agent then does the task. */
export function scriptedTeam(asked) {
  const { system, prompt, fields } = asked;
  const [hasAsked, hasAnswer] = [prompt.includes('agent: Any wishes?'), prompt.includes(': Be brief.')];
  const move = system.includes('alone') || hasAnswer ? 'act' : hasAsked ? 'wait' : 'message';
  const answers = {
    change: () => ({ change: 'add', id: 'n', note: 'Noted.' }),
    move: () => ({ justification: '', move }),
    action: () => ({
      justification: '',
      action:
        { wait: 'WAIT_TEAMMATE_CONTINUE()', message: 'SEND_TEAMMATE_MESSAGE(message=Any wishes?)' }[move] ??
        nextAction(asked),
    }),
    choice: () => ({ justification: '', choice: hasAsked && !hasAnswer ? 'answer' : 'wait' }),
    message: () => ({ message: system.includes('You play a person') ? 'Be brief.' : 'Any wishes?' }),
    notes: () => ({ notes: ['A point.'] }),
    text: () => ({ text: 'Frost is studied [1-7].' }),
    rating: () => ({ justification: '', rating: 4 }),
    parts: () => ({ parts: [{ text: '', context: 'at sea', variables: ['wind', 'delay'], relations: 'rises' }] }),
    relation: () => ({ sharedVariables: 2, relation: 'more general' }),
  };
  return { answer: answers[fields.at(-1) in answers ? fields.at(-1) : fields[0]]() };
}
