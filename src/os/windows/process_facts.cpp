#include "os/process_facts.hpp"

#include <winsock2.h>
#include <ws2tcpip.h>
// These need the two above.
#include <fmt/format.h>
#include <iphlpapi.h>

#include "errors.hpp"
#include "os/windows/win32.hpp"
#include "text/strings.hpp"

namespace envtune::os {
namespace {

template <class Table>
std::optional<int> listening_port_in(ULONG family, std::span<const ProcessId> processes) {
  std::vector<std::byte> memory;
  DWORD size = 0;
  DWORD status = ERROR_INSUFFICIENT_BUFFER;
  // The table can grow between two calls.
  while (status == ERROR_INSUFFICIENT_BUFFER) {
    memory.resize(size + sizeof(Table));
    size = static_cast<DWORD>(memory.size());
    status = ::GetExtendedTcpTable(memory.data(), &size, FALSE, family, TCP_TABLE_OWNER_PID_LISTENER, 0);
  }
  if (status != NO_ERROR) return std::nullopt;
  const auto* table = reinterpret_cast<const Table*>(memory.data());
  for (const auto& row : std::span(+table->table, table->dwNumEntries)) {
    if (has(processes, row.dwOwningPid)) return ::ntohs(static_cast<u_short>(row.dwLocalPort));
  }
  return std::nullopt;
}

}  // namespace

std::optional<int> listening_port(std::span<const ProcessId> processes) {
  const auto port = listening_port_in<MIB_TCPTABLE_OWNER_PID>(AF_INET, processes);
  return port ? port : listening_port_in<MIB_TCP6TABLE_OWNER_PID>(AF_INET6, processes);
}

bool has_own_process_ids() { return false; }

ProcessId main_process_of(const std::string& /*service*/) {
  throw UsageError(
      "--service asks systemd, which Windows does not have. Name the process with --pid: Task Manager's "
      "Details tab shows its number.");
}

}  // namespace envtune::os
