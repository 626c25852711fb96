import { ApiError } from '@countersign/client';
import { ErrorResponse, UserManager, type User } from 'oidc-client-ts';
import type { Config } from '../config.js';
import { personOf, type Person } from './person.js';

export type SessionState =
  { kind: 'signed-in'; person: Person } | { kind: 'signed-out'; problem?: string } | { kind: 'expired' };

const RENEW_WITHIN_S = 30;

/** One tab's sign-in, by authorization code with PKCE. Tokens stay in that tab's session storage. */
export class Session {
  private state: SessionState = { kind: 'signed-out' };
  private renewal: Promise<string> | undefined;
  private readonly listeners = new Set<() => void>();
  private readonly users: UserManager;

  private constructor(private readonly config: Config) {
    this.users = new UserManager({
      authority: config.issuer,
      client_id: config.clientId,
      redirect_uri: `${location.origin}/`,
      post_logout_redirect_uri: `${location.origin}/`,
      scope: config.scope,
      extraQueryParams: { audience: config.audience },
      // Renewal is on demand, since a sleeping laptop fires no timers.
      automaticSilentRenew: false,
      requestTimeoutInSeconds: 10,
    });
  }

  /** Finishes a sign-in that the provider has just answered, or picks up the one from before a reload. */
  static async resume(config: Config): Promise<Session> {
    const session = new Session(config);
    try {
      const answered = location.pathname === '/' && new URLSearchParams(location.search).has('state');
      const user = await (answered ? session.finishSignIn() : session.users.getUser());
      if (user) {
        const name = user.profile.name ?? user.profile.preferred_username;
        session.become({ kind: 'signed-in', person: personOf(user.access_token, config.rolesClaim, name) });
      }
    } catch (error) {
      session.become({ kind: 'signed-out', problem: (error as Error).message });
    }
    return session;
  }

  readonly current = (): SessionState => this.state;

  readonly subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };

  /** Leaves for the provider, and comes back to the page that is open now. */
  signIn(): Promise<void> {
    return this.users.signinRedirect({ state: location.pathname + location.search });
  }

  /** Leaves nothing of this person in the tab, drafts included, whether or not the provider answers. */
  async signOut(): Promise<void> {
    const user = await this.users.getUser();
    // Not every provider revokes tokens, and none may stand in the way of leaving.
    await this.users.revokeTokens(['refresh_token']).catch(() => undefined);
    sessionStorage.clear();
    try {
      if (await this.users.metadataService.getEndSessionEndpoint()) {
        await this.users.signoutRedirect({ id_token_hint: user?.id_token });
      } else {
        // The provider's own session cannot be ended, so it must at least ask who is there.
        await this.users.signinRedirect({ prompt: 'login' });
      }
    } catch {
      const problem = `You are signed out here, but ${this.config.issuer} did not answer and may still know you.`;
      this.become({ kind: 'signed-out', problem });
    }
  }

  /** Makes a call with this person's token. If the token is refused, it is renewed and the call made once more. */
  async withToken<Answer>(call: (token: string) => Promise<Answer>): Promise<Answer> {
    try {
      return await call(await this.accessToken());
    } catch (error) {
      if (error instanceof ApiError && error.status === 401) return call(await this.renew());
      throw error;
    }
  }

  private async accessToken(): Promise<string> {
    const user = await this.users.getUser();
    if (!user) return this.expire();
    const endsSoon = (user.expires_in ?? Infinity) < RENEW_WITHIN_S;
    return endsSoon && user.refresh_token ? this.renew() : user.access_token;
  }

  /** One at a time: a provider that rotates refresh tokens takes a second use for theft. */
  private renew(): Promise<string> {
    return (this.renewal ??= this.refresh().finally(() => (this.renewal = undefined)));
  }

  private async refresh(): Promise<string> {
    if (!(await this.users.getUser())?.refresh_token) return this.expire();
    const renewed = await this.users.signinSilent().catch((error: unknown) => {
      // A provider that does not answer is an outage, and ends no session.
      if (error instanceof ErrorResponse) return null;
      throw new Error('The sign-in provider does not answer.', { cause: error });
    });
    return renewed?.access_token ?? this.expire();
  }

  private async expire(): Promise<never> {
    await this.users.removeUser();
    if (this.state.kind === 'signed-in') this.become({ kind: 'expired' });
    throw new Error('Your session has ended.');
  }

  private async finishSignIn(): Promise<User> {
    const answer = location.href;
    history.replaceState(null, '', '/');
    const user = await this.users.signinRedirectCallback(answer);
    if (typeof user.state === 'string') history.replaceState(null, '', location.origin + user.state);
    return user;
  }

  private become(state: SessionState): void {
    this.state = state;
    for (const listener of this.listeners) listener();
  }
}
