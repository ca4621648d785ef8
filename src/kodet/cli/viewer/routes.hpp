#pragma once

#include <kodet/cli/viewer/private_server.hpp>
#include <kodet/io/viewer/event_display.hpp>

namespace kodet::cli {

/// Serves the page and what it asks for. Each request says in full how its view differs from `start`, so
/// several tabs do not disturb each other. All three must outlive the serving.
void add_routes(PrivateServer& server, EventDisplay& display, ViewSettings const& start);

}  // namespace kodet::cli
