// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "server/call.h"

/* Each answers one or more rows of the route table in server.c. */

/* route_lists.c */
void mp_route_models(struct mp_call *call);
void mp_route_components(struct mp_call *call);
void mp_route_relationships(struct mp_call *call);
void mp_route_registrants(struct mp_call *call);
void mp_route_categories(struct mp_call *call);

/* route_register.c, route_export.c, route_evaluate.c, icons.c */
void mp_route_register(struct mp_call *call);
void mp_route_export(struct mp_call *call);
void mp_route_evaluate(struct mp_call *call);
void mp_route_icon(struct mp_call *call);

/* route_change_model.c */
void mp_route_delete(struct mp_call *call);
void mp_route_status(struct mp_call *call);

/* route_connections.c */
void mp_route_connections(struct mp_call *call);
void mp_route_connection(struct mp_call *call);
void mp_route_connection_add(struct mp_call *call);
void mp_route_connection_replace(struct mp_call *call);
void mp_route_connection_delete(struct mp_call *call);

/* route_system.c */
void mp_route_version(struct mp_call *call);
void mp_route_health(struct mp_call *call);
void mp_route_database(struct mp_call *call);
void mp_route_providers(struct mp_call *call);
void mp_route_token(struct mp_call *call);
void mp_route_sign_in_page(struct mp_call *call);
void mp_route_unknown(struct mp_call *call);
