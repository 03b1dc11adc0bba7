/** The 23 major groups of the 2018 Standard Occupational Classification, by an O*NET code's first two digits. */
export const OCCUPATION_GROUPS: ReadonlyMap<string, string> = new Map([
  ['11', 'Management'],
  ['13', 'Business and Financial Operations'],
  ['15', 'Computer and Mathematical'],
  ['17', 'Architecture and Engineering'],
  ['19', 'Life, Physical, and Social Science'],
  ['21', 'Community and Social Service'],
  ['23', 'Legal'],
  ['25', 'Educational Instruction and Library'],
  ['27', 'Arts, Design, Entertainment, Sports, and Media'],
  ['29', 'Healthcare Practitioners and Technical'],
  ['31', 'Healthcare Support'],
  ['33', 'Protective Service'],
  ['35', 'Food Preparation and Serving Related'],
  ['37', 'Building and Grounds Cleaning and Maintenance'],
  ['39', 'Personal Care and Service'],
  ['41', 'Sales and Related'],
  ['43', 'Office and Administrative Support'],
  ['45', 'Farming, Fishing, and Forestry'],
  ['47', 'Construction and Extraction'],
  ['49', 'Installation, Maintenance, and Repair'],
  ['51', 'Production'],
  ['53', 'Transportation and Material Moving'],
  ['55', 'Military Specific'],
]);

export const groupOf = (code: string): string => code.slice(0, 2);

/** The full O*NET code that `text` spells. The SOC code 13-2011 is O*NET's 13-2011.00. */
export function parseOccupation(text: string): string | undefined {
  const match = /^(\d\d-\d{4})(\.\d\d)?$/.exec(text);
  return match && OCCUPATION_GROUPS.has(groupOf(text)) ? match[1] + (match[2] ?? '.00') : undefined;
}

/** The start that codes must have to match `text`. SOC writes a major group as 13-0000, which means all of 13. */
export function parseOccupationPrefix(text: string): string | undefined {
  const isPrefix = /^\d\d(-(\d{0,4}|\d{4}\.\d{0,2}))?$/.test(text) && OCCUPATION_GROUPS.has(groupOf(text));
  return isPrefix ? text.replace(/-0000(\.00)?$/, '') : undefined;
}
