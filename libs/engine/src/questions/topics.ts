/**
 * All that a sender can be asked. Nothing that an officer types reaches them, and the words are the same for a
 * sanctions hit as for a large amount, so a question cannot tip them off.
 */
export const TOPICS = {
  purpose: 'What is this payment for?',
  relationship: 'What is your relationship with the recipient?',
  address: 'What are the recipient’s full name and address?',
  identity: 'What is the recipient’s date of birth, or their company’s registration number?',
  funds: 'Where do the funds for this payment come from?',
  document: 'Please attach the invoice or the contract.',
};

export type Topic = keyof typeof TOPICS;
