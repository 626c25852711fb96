/** What the task service says about its surroundings, so that one build runs anywhere. */
export interface Config {
  issuer: string;
  clientId: string;
  scope: string;
  audience: string;
  rolesClaim: string;
  paymentsUrl: string;
  temporalWebUrl?: string | null;
  temporalNamespace: string;
}

export async function loadConfig(): Promise<Config> {
  const response = await fetch('/console-config.json');
  if (!response.ok)
    throw new Error(`Its settings could not be read: the service answered ${response.status}.`);
  return (await response.json()) as Config;
}
