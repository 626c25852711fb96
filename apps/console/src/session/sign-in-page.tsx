import { Button, Text } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { Splash } from '../shell/splash.js';
import { Notice } from '../ui/notice.js';
import type { Session, SessionState } from './session.js';

interface Props {
  session: Session;
  state: Exclude<SessionState, { kind: 'signed-in' }>;
}

export function SignInPage({ session, state }: Props) {
  const signIn = useMutation({ mutationFn: () => session.signIn() });
  const expired = state.kind === 'expired';
  const problem = signIn.error
    ? `The sign-in provider could not be reached: ${signIn.error.message}`
    : !expired && state.problem;
  return (
    <Splash title={expired ? 'Your session has ended' : 'Sign in to Countersign'}>
      <Text c="dimmed">
        {expired
          ? 'Sign in again to go on where you were. What you typed is kept.'
          : 'Review held payments and work on your tasks.'}
      </Text>
      {problem && <Notice tone="red" title={problem} role="alert" />}
      <Button size="md" fullWidth autoFocus loading={signIn.isPending} onClick={() => signIn.mutate()}>
        {expired ? 'Sign in again' : 'Sign in'}
      </Button>
    </Splash>
  );
}
