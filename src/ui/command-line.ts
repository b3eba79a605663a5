/** The inverse of `wordsOf`. shlex's own `join` is not: its double quotes make `split` drop backslashes. */
export function lineOf(words: readonly string[]): string {
  return words.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)).join(" ");
}
