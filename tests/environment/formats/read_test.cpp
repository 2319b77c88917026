#include "environment/formats/read.hpp"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <random>

#include "environment/emit.hpp"
#include "environment/formats/shown.hpp"
#include "errors.hpp"
#include "support/catch.hpp"
#include "text/names.hpp"
#include "text/unicode.hpp"

namespace envtune {
namespace {

using namespace std::string_literals;

std::string variables_in(std::string_view text) {
  const auto environment = read_env_file(text, "test.env").environments.back();
  Environment set;
  for (const auto& assignment : environment.last_of_each(environment.as_set()))
    set.apply(assignment.setting());
  std::string shown;
  for (const auto& [name, value] : set.variables) shown.append(name).append("[").append(value).append("]");
  return shown;
}

std::string layers_shown(const std::vector<std::pair<std::string, std::string>>& names_and_texts) {
  std::vector<EnvFile> files;
  for (const auto& [name, text] : names_and_texts) files.push_back(read_env_file(text, name));
  return join(texts_of(layered(files), [](const auto& one) { return one.name + ':' + test::shown(one); }),
              " | ");
}

}  // namespace

TEST_CASE("env files are read as people save them") {
  const auto [text, expected] = GENERATE(table<std::string, std::string>({
      {"", ""},
      {"# A=1\n\n  B=2", "B[2]"},
      {"\xEF\xBB\xBF"
       "A=1\r\nB=\r\n",
       "A[1]B[]"},
      {"A = 1 \n\tB\t=\t'2'", "A[1]B[2]"},
      {"export A=1 B='x y'; export C=3;\nexport A", "A[1]B[x y]C[3]"},
      {"declare -x A=\"say \\\"hi\\\" \\$5\"", "A[say \"hi\" $5]"},
      {"A=1 # one\nB=x#y\nC= # none\nD=\"# kept\" # dropped", "A[1]B[x#y]C[]D[# kept]"},
      {"A=\"two\r\nB=lines\"\r\nC=3", "A[two\nB=lines]C[3]"},
      {"A=\"0\nB=\"1\"\n", "A[\"0]B[1]"},
      {"A=\"0\" python train.py", "A[\"0\" python train.py]"},
      {"A=a:1;b:2\nB=C:\\x\\y\nC=k=v", "A[a:1;b:2]B[C:\\x\\y]C[k=v]"},
      {"A=1\nB=1\nunset A\nB=2", "B[2]"},
      {"export A=0 && python x.py\nexport B='1'; unset A; export C=8.0;8.6", "B[1]C[8.0;8.6]"},
      {"export A=1 \\\r\n  B=\"2\" \\\n  C=3\nD=x y\n; E=1", "A[1]B[2]C[3]D[x y]"},
      {"HOME=/h\nUSER=u\nTERM=t\nexport A='1'", "A[1]HOME[/h]TERM[t]USER[u]"},
      {"set A=1 && set B=2&python x.py", "A[1 ]B[2]"},
      {"$Env:A=1; $env:B = \"x`\"\"\"\" # why\r\n$env:C='1'\r\n$env:C = $null\r\n", "A[1]B[x\"\"]"},
      {"set -x A 1 2; set -g -x MY_PATH /a \"/b\"\nset -eux\nset -o pipefail", "A[1 2]MY_PATH[/a:/b]"},
      {"export\u00A0A=1\n\u00A0 \u00A0B=2\n$ export C=3", "A[1]B[2]C[3]"},
      {"A-B=1", "A-B[1]"},
      {"A=$(id) `id`", "A[$(id) `id`]"},
      {"A=1\npython x.py --rate=2\n", "A[1]"},
      {"set A=1\nset \"B=x y\"\r\nSET C=\"3\"\nset -e", "A[1]B[x y]C[\"3\"]"},
      {"A=\"0\"\nB=x\n\n  y=1\nC=1\r\nSHLVL=1\n\n", "A[\"0\"]B[x\n\n  y=1]C[1\r]SHLVL[1]"},
      {"OS=Windows_NT \r\nA=1\nb=2\r\n", "A[1]B[2]OS[Windows_NT ]"},
      {"A=1\r\nSHLVL=1\r\n", "A[1]SHLVL[1]"},
      {"BASH_FUNC_f%%=() {  a;\nA=1\n}\nB=2", "B[2]BASH_FUNC_f%%[() {  a;\nA=1\n}]"},
      {"A=x\nB=y\0C='z'\0"s, "A[x\nB=y]C['z']"},
      {"C:\\>set\r\nOS=Windows_NT\r\nPath=C:\\a b;\"D:\\\" \r\nP(x86)=\xCF\xEE\r\n",
       "OS[Windows_NT]P(X86)[\xCF\xEE]PATH[C:\\a b;\"D:\\\" ]"},
  }));
  INFO(printable(text));
  CHECK(variables_in(text) == expected);
}

TEST_CASE("an env file's variables keep their lines, past values of several lines") {
  const auto assignments =
      read_env_file("# note\nA='1\n2'\n\nB=$HOME\nC='$HOME'", "test").environments.at(0).assignments;
  REQUIRE(assignments.size() == 3);
  CHECK(assignments[0].line == 2);
  CHECK(assignments[1].line == 5);
  CHECK(assignments[1].computed);
  CHECK_FALSE(assignments[2].computed);
}

TEST_CASE("what only another shell can work out is marked as computed") {
  for (const auto* text :
       {"$env:A = \"$B\"", "$env:A += 'x'", "set -gx A (nproc)", "set -gx A \"$B\"", "set A=%B%"}) {
    INFO(text);
    CHECK(read_env_file(text, "test").environments.at(0).assignments.at(0).computed);
  }
}

TEST_CASE("what other readers take differently is noted") {
  const auto [text, issue] =
      GENERATE(table<std::string, SyntaxIssue>({{"\xEF\xBB\xBF"
                                                 "A=1",
                                                 SyntaxIssue::byte_order_mark},
                                                {"A=1\r\n", SyntaxIssue::carriage_return},
                                                {"export A=1", SyntaxIssue::export_word},
                                                {"A =1", SyntaxIssue::spaces_round_equals},
                                                {"A= 1", SyntaxIssue::spaces_round_equals},
                                                {"A='1'", SyntaxIssue::quotes},
                                                {"A=1 # one", SyntaxIssue::trailing_comment},
                                                {"A=x y", SyntaxIssue::shell_characters},
                                                {"A=~/x", SyntaxIssue::computed},
                                                {"\u00A0A=1", SyntaxIssue::pasted_prefix},
                                                {"A=1\nmake", SyntaxIssue::not_an_assignment}}));
  INFO(printable(text));
  const auto notes = read_env_file(text, ".env").notes;
  REQUIRE(notes.size() == 1);
  CHECK(notes[0].issue == issue);
}

TEST_CASE("a file's kind is told by its name or, failing that, by its content") {
  const auto [name, text] = GENERATE(table<std::string, std::string>({
      {"run.sh", "A=1 python train.py\n"},
      {"run.sh", "#!/bin/sh\nexport A=1\n./game\n"},
      {"config.fish", "set -gx A 1\n"},
      {"run.BAT", "@echo off\nset A=1\npython main.py\n"},
      {"run.ps1", "$env:A = '1'\npython main.py\n"},
      {"override.conf", "[Service]\nEnvironment=A=1\n"},
      {"compose.yml", "services:\n  app:\n    environment:\n      - A=1\n"},
      {"Dockerfile.gpu", "FROM debian\nENV A=1\n"},
      {"launch.json", R"({"configurations": [{"name": "x", "env": {"A": "1"}}]})"},
  }));
  INFO(text);
  const auto kind = read_env_file(text, name).kind;
  CHECK(kind != read_env_file("A=1", "list").kind);
  for (const auto& saved_as : {name, name + ".txt", "pasted.txt"s}) {
    CHECK(read_env_file(text, saved_as).kind == kind);
    CHECK(test::shown(text, saved_as) == "A[1]");
  }
}

TEST_CASE("only a listing with what every login has is taken as whole") {
  const auto is_whole = [](const char* text) {
    return read_env_file(text, "env.txt").environments[0].is_whole;
  };
  CHECK(is_whole("HOME=/h\nPATH=/bin\nSHLVL=1\n"));
  CHECK(is_whole("OS=Windows_NT\r\nPath=C:\\\r\nSystemRoot=C:\\Windows\r\n"));
  CHECK_FALSE(is_whole("SHLVL=1\nA=1\n"));
  CHECK_FALSE(is_whole("HOME=/h\nPATH=/bin\n"));
}

TEST_CASE("UTF-16 is read in either byte order") {
  CHECK(variables_in("\xFF\xFE"
                     "A\0=\0\xFC\0\r\0\n\0"s) == "A[ü]");
  CHECK(variables_in("\xFE\xFF\0A\0=\xD8\x3D\xDE\x00"s) == "A[😀]");
}

TEST_CASE("what is no env file is refused with the cause") {
  const auto [text, cause] =
      GENERATE(table<std::string, std::string>({{"A\0=\0"s, "UTF-16"},
                                                {"A=1\rB=2\r", "bare CR"},
                                                {"Dear all,\n", "NAME=VALUE"},
                                                {"\177ELF\0A=1\n"s, "not a text file"}}));
  CHECK_THROWS_WITH(read_env_file(text, "env.txt"), mentions("env.txt") && mentions(cause));
}

TEST_CASE("a file with too many variables is refused") {
  std::string text;
  for (std::size_t count = 0; count <= assignment_limit.most; ++count) text += "A=1\n";
  CHECK_THROWS_WITH(read_env_file(text, ".env"), mentions("more than 50000 variables"));
}

TEST_CASE("a later file's values win, in each environment that they are for") {
  const std::string services = "services:\n  a:\n    environment: [A=1]\n  b:\n    environment: [A=2]\n";
  CHECK(layers_shown({{"1.env", "A=1\nB=1\nC=1"}, {"2.env", "B=2\nunset C"}}) == ":A[1]B[2]C-");
  CHECK(layers_shown({{".env", "A=0\nB=0"}, {"compose.yaml", services}}) == "a:A[1]B[0] | b:A[2]B[0]");
  CHECK(layers_shown({{"compose.yaml", services}, {".env", "A=0"}}) == "a:A[0] | b:A[0]");
  CHECK(layers_shown({{"compose.yaml", services},
                      {"more.yaml", "services:\n  b:\n    environment: [B=3]\n"}}) == "a:A[1] | b:A[2]B[3]");
}

TEST_CASE("a file that a service names is for that service alone, below its own variables") {
  const std::string services =
      "services:\n  a:\n    env_file: [./1.env, 2.env]\n    environment: [A=1]\n  b:\n    environment: "
      "[A=2]\n";
  CHECK(layers_shown({{"compose.yaml", services}, {"1.env", "A=0\nB=1"}}) == "a:A[1]B[1] | b:A[2]");
  CHECK(layers_shown({{"1.env", "B=1"}, {"2.env", "B=2"}, {"compose.yaml", services}}) ==
        "a:A[1]B[2] | b:A[2]");
}

TEST_CASE("whatever envtune emits is read back") {
  const auto form = *from_name<EmitForm>(GENERATE(from_range(all_names<EmitForm>())));
  const std::vector<std::string> pieces{"a", "0", " ", "'", "’",     "\"", "\\", "#",
                                        "$", "`", ";", "&", "=",     "\n", "\t", "\xFF",
                                        "~", "%", "(", "-", "$null", "^",  ":",  "\rx"};
  std::mt19937 random(1);
  const auto random_value = [&] {
    std::string text = "v";
    for (auto count = random() % 6; count > 0; --count) text += pieces[random() % pieces.size()];
    return text;
  };
  int emitted = 0;
  for (int round = 0; round < 200; ++round) {
    Settings settings{{"A", random_value()}, {"B_PATH", random_value()}};
    if (const Setting gone{"GONE"}; !why_not_writable(gone, syntax_of(form))) settings.push_back(gone);
    if (std::ranges::any_of(
            settings, [&](const auto& it) { return why_not_writable(it, syntax_of(form)).has_value(); }))
      continue;
    ++emitted;
    const auto text = emit(settings, form);
    INFO(printable(text));
    // Docker's lines look like any others.
    const auto file = read_env_file(text, form == EmitForm::docker ? "docker.env" : "answer");
    REQUIRE(file.environments.back().known_settings() == settings);
  }
  CHECK(emitted > 30);
}

TEST_CASE("a file is found within a message or a copy of a terminal") {
  const auto [name, text] = GENERATE(table<std::string, std::string>({
      {"compose.yml", "services:\n  app:\n    environment:\n      - A=1\n"},
      {"compose.yml", "    environment:\n      A: 1\n"},
      {"Dockerfile", "FROM debian\nENV A=1\n"},
      {"launch.json", "{\"configurations\": [{\"name\": \"x\", \"env\": {\"A\": \"1\"}}]}\n"},
      {"override.conf", "[Service]\nEnvironment=A=1\n"},
      {"run.sh", "#!/bin/sh\nexport A=1\npython a.py\n"},
  }));
  const auto [before, after] = GENERATE(table<std::string, std::string>({
      {"Here is mine:\n```text\n", "```\nIt fails: why?\n"},
      {"(base) me@box:~$ ls\n(base) me@box:~$ cat FILE\n", "(base) me@box:~$\n"},
      {"me@mac x % cd app\nme@mac app % cat FILE\n", ""},
  }));
  const auto pasted = boost::replace_all_copy(before, "FILE", name) + text + after;
  INFO(pasted);
  const auto file = read_env_file(pasted, "pasted.txt");
  const auto alone = read_env_file(text, name);
  CHECK(file.kind == alone.kind);
  CHECK(file.faults.empty());
  REQUIRE(test::shown(file.environments.back()) == "A[1]");
  CHECK(file.environments.back().assignments[0].line == alone.environments.back().assignments[0].line + 2);
}

TEST_CASE("a block is read alone only when it is the file, and what is left out is said") {
  CHECK(test::shown("$ export A=1\n$ curl localhost\n{\"error\": 1}\n", "pasted.txt") == "A[1]");
  CHECK(test::shown("$ export A=1\n$ conda info --json\n{\"envs\": []}\n", "pasted.txt") == "A[1]");
  CHECK(test::shown("$ export A=1\n$ cat environment.yml\nname: myenv\n", "pasted.txt") == "A[1]");
  CHECK(test::shown("export A=1\ncat <<X >notes.md\n```\nenvironment: [B=1]\n```\nX\n", "start") == "A[1]");
  CHECK(read_env_file("I tried B=1.\n```\nFROM x\nENV A=1\n```\n", "pasted.txt").kind ==
        "a Dockerfile (only lines 3 to 4)");
}

TEST_CASE("a list that was copied from Windows gets fixes for that shell") {
  const auto [text, syntax] =
      GENERATE(table<std::string, Syntax>({{"C:\\x>set a\nA=1\n\nC:\\x>", Syntax::cmd},
                                           {"PS C:\\x> type saved\nA=1", Syntax::powershell},
                                           {"A=1\r\nB=C:\\a b\r\n", Syntax::cmd},
                                           {"me@box:~$ env | grep A\nA=1", Syntax::sh}}));
  INFO(text);
  const auto file = read_env_file(text, "pasted.txt");
  CHECK(file.environments.at(0).syntax == syntax);
  CHECK(file.environments.at(0).windows == (syntax != Syntax::sh));
  CHECK(file.notes.empty());
}

TEST_CASE("a Python program is not passed as a healthy list") {
  CHECK_THROWS_WITH(read_env_file("os.environ['A'] = '1'\nrate = 2\n", "train.py"),
                    mentions("Python program"));
}

}  // namespace envtune
