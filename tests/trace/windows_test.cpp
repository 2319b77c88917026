// What a trace from Windows means. tests/windows/ makes real ones.
#include "support/built_in.hpp"
#include "support/catch.hpp"
#include "trace/pe_constants.hpp"
#include "trace/traced.hpp"
#include "trace/was_read.hpp"

namespace envtune::test {
namespace {

using namespace std::string_literals;

std::string as_utf16(std::string_view ascii) {
  std::string bytes;
  for (const char c : ascii) bytes += {c, '\0'};
  return bytes;
}

std::string pe_file(const std::vector<std::pair<std::string, std::string>>& sections) {
  std::string file(1024, '\0');
  const auto put = [&](std::size_t at, std::size_t number) {
    for (; number != 0; number >>= 8) file[at++] = static_cast<char>(number);
  };
  file.replace(0, 2, "MZ").replace(64, 2, "PE");
  put(60, 64);
  put(70, sections.size());
  std::size_t row = 88;
  for (const auto& [name, bytes] : sections) {
    file.replace(row, name.size(), name);
    put(row + 16, bytes.size());
    put(row + 20, file.size());
    file += bytes;
    row += 40;
  }
  return file;
}

std::string words_of_pe(const std::string& bytes) {
  std::istringstream file(bytes);
  return name_like_words_of_pe(file);
}

TEST_CASE("words with an underscore are found in ASCII and in UTF-16") {
  CHECK(name_like_words("plain A_B=1\0\0"s + as_utf16("%WIDE_NAME_% __GL") + "\0\0END_"s) ==
        "A_B\nWIDE_NAME_\n__GL\nEND_\n");
}

TEST_CASE("only a DLL's constants are searched, wherever its linker put them") {
  CHECK(words_of_pe(pe_file(
            {{".text", "IN_CODE"}, {".rdata", "A_B"}, {".nv_fatb", "IN_KERNEL"}, {".data", "C_D"}})) ==
        "A_B\nC_D\n");
  CHECK(words_of_pe(pe_file({{".text", "IN_CODE"}})) == "IN_CODE\n");
}

TEST_CASE("a name is found whole where it crosses from one piece of a large section to the next") {
  const auto name = GENERATE("ONE_LONG_NAME"s, as_utf16("ONE_LONG_NAME"));
  const std::size_t before_end = GENERATE(1, 2, 7, 8, 13);
  const auto section = std::string((1 << 20) - before_end, '\0') + name + std::string(40, '\0');
  CHECK(words_of_pe(pe_file({{".rdata", section}})) == "ONE_LONG_NAME\n");
}

TEST_CASE("a DLL that is cut short anywhere gives no more than it holds") {
  const auto file = pe_file({{".rdata", "A_B"}});
  for (std::size_t size = 0; size < file.size() - 1; ++size)
    REQUIRE(words_of_pe(file.substr(0, size)).empty());
}

TEST_CASE("a Python that never loaded the hook is noticed, and names ignore case where the launch's do") {
  const auto trace = trace_of_logs({"Y\0004\0Y\0008\0P\0004\0Rpython:a\0NAME\0C\0Name\0"s},
                                   Environment::ignoring_case().with({{"name", "1"}}));
  CHECK(trace.misses_python_reads);
  CHECK(trace.variables.size() == 1);
  CHECK(trace.variables.at("name") ==
        TracedVariable{.read_by = {"python:a"}, .changed = true, .overwritten = true});
}

TEST_CASE("nothing is concluded from reads that could not have been seen") {
  const auto& catalogue = built_in();
  Trace trace{.loaded = true, .misses_compiled_reads = true};
  trace.library_files = {"site-packages/llvmlite/llvmlite.dll"};
  const auto& inductor = *catalogue.find("TORCHINDUCTOR_MAX_AUTOTUNE");
  CHECK(was_read(trace, *catalogue.find("NUMBA_NUM_THREADS"), catalogue));
  CHECK_FALSE(was_read(trace, *catalogue.find("MALLOC_ARENA_MAX"), catalogue));
  CHECK_FALSE(ran_no_kernel(trace, *catalogue.find("POCL_AFFINITY"), catalogue));
  CHECK(ran_no_kernel(trace, inductor, catalogue));
  trace.misses_python_reads = true;
  CHECK_FALSE(ran_no_kernel(trace, inductor, catalogue));
}

}  // namespace
}  // namespace envtune::test
