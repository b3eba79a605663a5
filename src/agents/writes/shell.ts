// Walks a shell command for its plain writers. It runs nothing, so what only running would tell is left unjudged.
import { homedir } from "node:os";
import { type Command, forEachChild, parse, type Redirection, type SyntaxNode, type Word, type WordPart } from "unbash";
import { shellCharsMax, shellDepthMax, shellStepsMax } from "../../shared/limits.js";
import { isKnown, unknown } from "./arguments.js";
import { effectOf, type Input } from "./programs.js";
import { from, type Write } from "./write.js";

/** What a subshell inherits and cannot change for its parent. */
interface Scope {
  /** Holds `unknown` after a `cd` that cannot be followed. */
  cwd: string;
  readonly variables: Map<string, string>;
  readonly pushed: string[];
  readonly depth: number;
}

const writingOperators = [">", ">>", ">|", "&>", "&>>", "<>", ">&"];
/** A long sum or condition is a tree as deep as it is long, with no nesting to be seen. */
const treeDepthMax = 500;

export function writesIn(command: string, cwd: string): Write[] {
  const walk = new Walk();
  walk.script(command, { cwd, variables: new Map([["HOME", homedir()]]), pushed: [], depth: 0 });
  return walk.writes;
}

/** A path that starts with an unknown part may be absolute. */
function pathFrom(cwd: string, path: string): string {
  return path.startsWith(unknown) ? unknown : from(cwd, path);
}

function subshell(scope: Scope): Scope {
  return { ...scope, variables: new Map(scope.variables), pushed: [...scope.pushed], depth: scope.depth + 1 };
}

class Walk {
  readonly writes: Write[] = [];
  private stepsLeft = shellStepsMax;
  private treeDepth = 0;

  script(source: string, scope: Scope): void {
    this.visit(parse(source.slice(0, shellCharsMax)), scope);
  }

  /** Returns what the node prints, where that is known. */
  private visit(node: SyntaxNode, scope: Scope, input: Input = {}): Input {
    if (scope.depth > shellDepthMax || this.stepsLeft <= 0 || this.treeDepth > treeDepthMax) return {};
    this.treeDepth++;
    const output = this.visitByType(node, scope, input);
    this.treeDepth--;
    return output;
  }

  private visitByType(node: SyntaxNode, scope: Scope, input: Input): Input {
    switch (node.type) {
      case "Command":
        return this.command(node, scope, input);
      case "Pipeline":
        return node.commands.reduce(
          (piped, command) => this.visit(command, node.commands.length > 1 ? subshell(scope) : scope, piped),
          input,
        );
      case "Statement":
        return this.visit(node.command, node.background ? subshell(scope) : scope);
      case "Redirected":
        for (const redirect of node.redirects) this.visit(redirect, scope);
        return this.visit(node.command, scope);
      case "Redirect":
        this.redirect(node, scope);
        break;
      case "For": {
        // One round stands for all.
        const [first] = node.wordlist ?? [];
        scope.variables.set(node.name.value, first ? expand(first, scope) : unknown);
        break;
      }
      case "Subshell":
      case "Function":
      case "CommandExpansion":
      case "ProcessSubstitution": {
        const inner = subshell(scope);
        forEachChild(node, (child) => this.visit(child, inner));
        return {};
      }
    }
    forEachChild(node, (child) => this.visit(child, scope));
    return {};
  }

  private redirect({ operator, target }: Redirection & { type: "Redirect" }, scope: Scope): void {
    if (!target || !writingOperators.includes(operator)) return;
    const path = expand(target, scope);
    const isDescriptor = operator === ">&" && /^(\d+-?|-)$/.test(path);
    if (!isDescriptor) this.add({ path }, scope);
  }

  private command(node: Command, scope: Scope, piped: Input): Input {
    forEachChild(node, (child) => this.visit(child, scope));
    for (const each of node.name ? node.args : node.prefix) {
      if (each.type !== "Assignment") continue;
      scope.variables.set(each.name, each.value.type === "Word" && !each.append ? expand(each.value, scope) : unknown);
    }
    if (!node.name) return {};
    const words = [node.name, ...node.args].map((word) => (word.type === "Word" ? expand(word, scope) : word.text));
    const text = node.redirects.map((redirect) => textFedBy(redirect, scope)).find((each) => each !== undefined);
    return this.run(words, scope, text === undefined ? piped : { text });
  }

  private run(words: readonly string[], scope: Scope, input: Input): Input {
    if (scope.depth > shellDepthMax || this.stepsLeft-- <= 0 || changeFolder(words, scope)) return {};
    const effect = effectOf(words, input);
    const cwd = effect.folder === undefined ? scope.cwd : pathFrom(scope.cwd, effect.folder);
    const inner = { ...subshell(scope), cwd };
    for (const write of effect.writes ?? []) this.add(write, inner);
    if (effect.script !== undefined) this.script(effect.script, inner);
    for (const command of effect.commands ?? []) this.run(command, inner, input);
    return effect.output ?? {};
  }

  /** A name with an unknown part counts as a file in the last folder before that part. */
  private add({ path, isOfName }: Write, { cwd }: Scope): void {
    const whole = pathFrom(cwd, path);
    if (path === "" || whole.startsWith(unknown) || this.stepsLeft-- <= 0) return;
    this.writes.push({ path: isKnown(whole) ? whole : `${whole.slice(0, whole.indexOf(unknown))}*`, isOfName });
  }
}

/** Returns whether the command was one that changes the shell's folder. */
function changeFolder([program, ...words]: readonly string[], scope: Scope): boolean {
  if (program !== "cd" && program !== "pushd" && program !== "popd") return false;
  const before = scope.cwd;
  const target = words.find((word) => !/^-[-LPe]/.test(word)) ?? homedir();
  if (program === "pushd") scope.pushed.push(before);
  if (program === "popd") scope.cwd = scope.pushed.pop() ?? before;
  else if (target === "-") scope.cwd = scope.variables.get("OLDPWD") ?? unknown;
  else scope.cwd = pathFrom(before, target);
  scope.variables.set("OLDPWD", before);
  return true;
}

function textFedBy(redirect: Redirection, scope: Scope): string | undefined {
  if (redirect.type === "HereDoc") return redirect.body.text;
  return redirect.type === "HereString" && redirect.target ? expand(redirect.target, scope) : undefined;
}

function expand({ text, value, parts }: Word, scope: Scope): string {
  const expanded = parts ? joined(parts, scope) : value;
  if (!text.startsWith("~")) return expanded;
  return expanded.replace(/^~([^/]*)/, (_, user) => (user ? unknown : homedir()));
}

/** A variable that is added to itself doubles each time, so its length needs a bound. */
function joined(parts: readonly WordPart[], scope: Scope): string {
  const text = parts.map((part) => expandPart(part, scope)).join("");
  return text.length > shellCharsMax ? unknown : text;
}

function expandPart(part: WordPart, scope: Scope): string {
  const variable = (name: string): string => (name === "PWD" ? scope.cwd : (scope.variables.get(name) ?? unknown));
  switch (part.type) {
    case "Literal":
    case "Glob":
    case "SingleQuoted":
    case "AnsiCQuoted":
      return part.value;
    case "DoubleQuoted":
    case "LocaleString":
      return joined(part.parts, scope);
    case "SimpleExpansion":
      return variable(part.text.slice(1));
    case "ParameterExpansion":
      return part.operation || part.prefix || part.index ? unknown : variable(part.parameter);
    case "CommandExpansion":
      return /^(\$\(|`)pwd[)`]$/.test(part.text) ? scope.cwd : unknown;
    case "BraceExpansion":
      // The first alternative stands for all.
      return /^\{([^,{}$]*),/.exec(part.text)?.[1] ?? "*";
    default:
      return unknown;
  }
}
