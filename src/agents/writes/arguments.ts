// A program's arguments, as far as they can be told without running anything.

/** Stands for a part of a word that only the running shell knows. No real argument can hold it. */
export const unknown = "\0";

export function isKnown(word: string): boolean {
  return !word.includes(unknown);
}

export interface Arguments {
  readonly operands: readonly string[];
  has(...options: string[]): boolean;
  option(...options: string[]): string | undefined;
}

/**
 * Reads words as getopt does. `valued` lists the options that take a value, as in `-t --target-directory`.
 * For a program that runs another, `endsAtOperand` leaves all from the first operand on as it is.
 */
export function readArguments(words: readonly string[], valued = "", endsAtOperand = false): Arguments {
  const takesValue = valued.split(" ");
  const options = new Map<string, string | undefined>();
  const operands: string[] = [];
  const rest = [...words];
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    if (word === "--") break;
    if (!/^-./s.test(word)) {
      operands.push(word);
      if (endsAtOperand) break;
    } else if (word.startsWith("--")) {
      const [name = "", value] = word.split(/=(.*)/s);
      options.set(name, value ?? (takesValue.includes(name) ? rest.shift() : undefined));
    } else {
      for (let at = 1; at < word.length; at++) {
        const name = `-${word[at]}`;
        options.set(name, takesValue.includes(name) ? word.slice(at + 1) || rest.shift() : undefined);
        if (takesValue.includes(name)) break;
      }
    }
  }
  return {
    operands: [...operands, ...rest],
    has: (...names) => names.some((name) => options.has(name)),
    option: (...names) => names.map((name) => options.get(name)).find((value) => value !== undefined),
  };
}
