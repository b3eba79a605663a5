// Which tool calls count as a write into the checkout.
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, beforeEach, expect, test, vi } from "vitest";
import { claudeStyleTools, toolUseIn } from "../../providers/tool-use.js";
import { pathsWrittenBy } from "../../src/agents/writes/paths.js";
import { isWithin } from "../../src/shared/places.js";

const root = realpathSync(mkdtempSync(join(tmpdir(), "agentmux-")));
const [repo, out] = [join(root, "repo"), join(root, "out")];
for (const folder of [join(repo, "src"), out]) mkdirSync(folder, { recursive: true });
writeFileSync(join(repo, "a.ts"), "");
symlinkSync(join(repo, "src"), join(out, "into"));
symlinkSync("../repo/new.ts", join(out, "dangling"));
symlinkSync(out, join(repo, "away"));
symlinkSync("loop", join(out, "loop"));
beforeEach(() => void vi.stubEnv("HOME", root));
afterAll(() => rmSync(root, { recursive: true }));

async function writesInside(name, input) {
  const paths = await pathsWrittenBy(
    toolUseIn({ tool_name: name, tool_input: input, cwd: repo }, claudeStyleTools),
    "/",
    repo,
  );
  return paths.some((path) => isWithin(path, repo));
}
const shellWrites = (command) => writesInside("Bash", { command: command.replaceAll("OUT", out) });
const lines = (text) => text.trim().split(/\n\s*/);

test.each([
  ["a.ts", true],
  ["new/deep/file.ts", true],
  ["~/repo/a.ts", true],
  ["../out/into/b.ts", true],
  ["../out/into/../b.ts", true],
  ["../out/dangling", true],
  ["../out/b.ts", false],
  ["../repo2/b.ts", false],
  ["away/b.ts", false],
  ["../out/loop", false],
])("an edit of %s is inside: %s", async (file_path, isInside) => {
  expect(await writesInside("Write", { file_path })).toBe(isInside);
});

test("a patch counts if any of its files is inside", async () => {
  const command = `*** Begin Patch\n*** Update File: ${out}/a\n*** Move to: b.ts\n*** End Patch`;
  expect(await writesInside("apply_patch", { command })).toBe(true);
});

test("a shell tool's own folder is where its paths start", async () => {
  expect(await writesInside("Bash", { command: "rm x", workdir: "../out" })).toBe(false);
});

test.each([
  ...lines(`
    echo x > a.ts
    npm test 2>> log.txt
    make &> "build log"
    { echo a; echo b; } > a.ts
    cat a | tee -a b.ts
    sed -i s/a/b/ a.ts
    sed -Ei.bak -e s/a/b/ a.ts
    sed -i '' s/a/b/ a.ts
    perl -pi -e s/a/b/ a.ts
    /bin/rm -rf src
    rm -- -odd
    rm *.ts
    rm {a,b}.ts
    rm away
    rm -rf ..
    mv a.ts OUT
    cp OUT/a .
    cp -t src OUT/a
    ln -s OUT/a
    mkdir -p src/new
    chmod -x a.ts
    dd if=/dev/zero of=a.ts
    curl -sSLo a.ts localhost
    tar xzf OUT/a.tgz
    patch -p1 < OUT/a.diff
    git commit -m "--dry-run"
    git -c a=b checkout main
    git stash
    cd OUT && git -C ../repo reset --hard
    cd OUT; cd -; touch a
    pushd OUT; popd; touch a
    (cd OUT); touch a
    cd OUT | cat; touch a
    cd OUT && touch into/a
    cd && touch repo/a
    touch $HOME/repo/a
    touch "$(pwd)/a"
    touch src/$NAME.ts
    f=a.ts; rm "$f"
    for f in *.ts; do rm $f; done
    if true; then rm a.ts; fi
    echo $(rm a.ts)
    bash -lc 'cd src && rm a'
    eval "rm a.ts"
    sudo -u me env A=1 timeout 5 nice -n 1 rm a.ts
    find . -name '*.o' -delete
    find src -exec sed -i s/a/b/ {} +
    git ls-files | xargs rm
    grep -rl a . | xargs -I{} sh -c 'rm {}'
  `),
  "cat > a.ts <<'END'\ntext\nEND",
  "sh <<END\nrm a.ts\nEND",
  "apply_patch <<'END'\n*** Begin Patch\n*** Add File: b.ts\n+x\n*** End Patch\nEND",
])("a plain writer: %s", async (command) => {
  expect(await shellWrites(command)).toBe(true);
});

test.each([
  ...lines(`
    cat a.ts | grep rm
    echo "rm a.ts > b" # > c
    npm test > /dev/null 2>&1
    echo x >&2
    wc < a.ts > OUT/count
    [[ a > b ]] && (( 2 > 1 ))
    diff <(sort a.ts) a.ts | tee >(wc) OUT/d
    sed -n 1,5p a.ts
    sed -i s/a/b/ OUT/a
    perl -Mstrict -ne print a.ts
    cp a.ts OUT
    cp a.ts ..
    rm OUT/into
    touch away/a
    touch -r a.ts OUT/a
    chmod 644 OUT/a
    mkdir -m 700 OUT/new
    tar tf OUT/a.tgz
    tar -xf a.tgz -C OUT
    git status && git diff && git log -n 3 && git stash list
    git apply --check a.diff
    git clean -nd
    git -C OUT commit
    cd OUT && rm a.ts
    env -C OUT touch a
    cd "$(mktemp -d)" && touch a
    echo x > "$TMPDIR/a"
    export d=OUT; touch $d/a
    find OUT -name '*.o' | xargs rm
    find . -exec grep a {} +
    command -v rm
    patch --help
    constructor a.ts
    python3 -c 'open("a.ts", "w")'
  `),
  "cat > OUT/a.sh <<'END'\nrm a.ts > b\n$(rm a.ts)\nEND",
])("left to run: %s", async (command) => {
  expect(await shellWrites(command)).toBe(false);
});

test("no command, however broken or deep, makes the judging fail", async () => {
  const pieces = fc.constantFrom(..."rm|sh -c|cd|xargs|find|-exec|$(|)|'|\"|`|>|<<|{|}|;|a|\n|\0|${|for|-".split("|"));
  const commands = fc.array(pieces, { maxLength: 20 }).map((words) => words.join(" "));
  await fc.assert(
    fc.asyncProperty(commands, async (command) => void (await shellWrites(command))),
    { seed: 1, numRuns: 1000 },
  );
  for (const piece of [
    "$(",
    "( ",
    "eval ",
    "sudo ",
    "a && ",
    "a=$a$a$a.;",
    "$((",
    "${a:-",
    "echo a b c d | xargs -I{} ",
  ]) {
    expect(await shellWrites(`rm a.ts; a=x; ${piece.repeat(5000)}`)).toBe(true);
  }
});

test.each([
  ["for the parser", "{$(".repeat(30_000)],
  ["in what it runs", `echo ${"a ".repeat(1000)}| xargs -I% sh -c '${"$(x ".repeat(20_000)}'`],
  ["in its paths", `a=OUT/${"a/".repeat(1900)}; touch ${"$a ".repeat(900)}`],
])("a command that is too costly %s is given up on, and counts as a writer", async (_, command) => {
  expect(await shellWrites(command)).toBe(true);
});

test("a long here-document is judged to its end", async () => {
  const command = `cat > OUT/a.sh <<'END'\n${'f() { rm "$(dirname "$1")"; }\n'.repeat(2500)}END\n`;
  expect([await shellWrites(command), await shellWrites(`${command}rm a.ts`)]).toEqual([false, true]);
});
