/** A command's stdout is for its result, so what the author's code prints during `action` goes to stderr. */
export const quietly = async <A>(action: () => Promise<A>): Promise<A> => {
  const { write } = process.stdout
  process.stdout.write = process.stderr.write.bind(process.stderr)
  try {
    return await action()
  } finally {
    process.stdout.write = write
  }
}
