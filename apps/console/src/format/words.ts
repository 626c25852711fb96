/** Makes a label of an identifier: "debtorAccount" and "debtor-account" become "Debtor account". */
export function labelOf(identifier: string): string {
  const words = identifier
    .replace(/(?<=[a-z])[A-Z](?![A-Z])/g, (capital) => ` ${capital.toLowerCase()}`)
    .replace(/[-_.]/g, ' ');
  return words.charAt(0).toUpperCase() + words.slice(1);
}
