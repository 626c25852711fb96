/** The address of a server that `npm test` started, such as `POSTGRES_URL` or `KAFKA_BROKERS`. */
export function testServer(name: string): string {
  const address = process.env[`COUNTERSIGN_TEST_${name}`];
  if (!address) throw new Error(`COUNTERSIGN_TEST_${name} is not set. Run the tests with "npm test".`);
  return address;
}
