import { useMutation, useQueryClient } from '@tanstack/react-query';

/** Something that a person does. It is pending until the page has been read again. */
export function useAction<Input = void, Answer = unknown>(
  act: (input: Input) => Promise<Answer>,
  onSuccess?: (answer: Answer) => void,
) {
  const queries = useQueryClient();
  return useMutation({
    mutationFn: act,
    onSuccess,
    // After a refusal too: it usually means that the page was behind.
    onSettled: () => {
      queries.removeQueries({ queryKey: ['inbox'], type: 'inactive' });
      return queries.invalidateQueries();
    },
  });
}
