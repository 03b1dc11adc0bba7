import { expect, it } from 'vitest';
import { sampleDocument, textOf } from '../../support/documents.ts';

/* Synthetic files, each with one thing that is easy to misread, and what a person sees on opening it. */

it.each([
  ['shared-formulas.xlsx', ['C3: =IF(A3="Q1",B3,0) → 30', "D3: =B3*'FY26 Plan'!A3 → 210", 'E3: =COUNT(7:7) →']],
  ['formula-results.xlsx', ['B3+30) → Not ordered', 'FALSE) → #N/A', 'F3: =IF(B3="","","sent") → ""']],
  ['durations.xlsx', ['B2: 37:30 | C2: 08:30\n', 'B3: 40:00\n', 'B4: =SUM(B2:B3) → 77:30\n']],
  ['uncalculated.xlsx', ['A3: =SUM(A1:A2) → (not worked out']],
  ['chart-gap.xlsx', ['Jan: 10 | Feb: (empty) | Mar: 30']],
  ['hidden-rows.xlsx', ['\nA2: Desk | B2: 400 | C2 (hidden): 380\n[Row 3, hidden] A3: Chair', '\nA4: Lamp']],
  ['simple-field.docx', ['The total is $4,200, as in Table 1.']],
  ['equations.docx', ['takes 1/4 of the profit', 'holds 10^3 litres', 'is √81 metres']],
  ['clause-numbers.docx', ['1. The tenant', '2. The landlord', '3. A breach']],
  ['redline.docx', ['Notice is [deleted: ninety][inserted: thirty] days.', '[hidden: Draft: the fee is $900.]']],
  ['emf-logo.docx', ['The balance is $4,200.', '[Not shown: it is a vector drawing]']],
  ['superscript.pptx', ['Market: 10^6 users. Revenue $42^1. Price: [struck out: $90] $70']],
  ['hidden-slide.pptx', ['[Comment: The quote expires in May.]\n\n[Slide 2, hidden]\nWe recommend supplier A.']],
  ['empty-cells.pdf', ['| Entry | Debit | Credit |\n| Rent | 900 |  |\n| Refund |  | 900 |']],
])('reads %s as a person sees it', async (name, passages) => {
  const text = await textOf(name, sampleDocument(name));
  for (const passage of passages) expect(text).toContain(passage);
});
