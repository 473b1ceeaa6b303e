openapi: 3.0.3
info:
  title: Grantline
  version: v1
  description: >-
    Who had access when. Parameters are named after the flags of `grantline audit`, and answers are
    its JSON. A caller gets only the records that touch its namespaces.
servers:
- url: /api/v1
security:
- {}
- token: []
- {token: [], tokenCluster: []}
paths:
  /access:
    get:
      operationId: access
      summary: Which object could use which. By default, now.
      parameters:
      - $ref: '#/components/parameters/cluster'
      - $ref: '#/components/parameters/namespace'
      - $ref: '#/components/parameters/kind'
      - $ref: '#/components/parameters/object'
      - $ref: '#/components/parameters/grant'
      - $ref: '#/components/parameters/at'
      - $ref: '#/components/parameters/since'
      - $ref: '#/components/parameters/until'
      - $ref: '#/components/parameters/zone'
      - $ref: '#/components/parameters/limit'
      - $ref: '#/components/parameters/cursor'
      - $ref: '#/components/parameters/format'
      responses:
        default: {$ref: '#/components/responses/Error'}
        '200':
          description: One page.
          content:
            text/csv: {}
            application/json:
              schema:
                allOf:
                - $ref: '#/components/schemas/Reply'
                - {type: object, properties: {items: {type: array, items: {$ref: '#/components/schemas/Access'}}}}
  /permissions:
    get:
      operationId: permissions
      summary: What grants allowed, used or not. By default, now.
      parameters:
      - $ref: '#/components/parameters/cluster'
      - $ref: '#/components/parameters/namespace'
      - $ref: '#/components/parameters/kind'
      - $ref: '#/components/parameters/object'
      - $ref: '#/components/parameters/grant'
      - $ref: '#/components/parameters/at'
      - $ref: '#/components/parameters/since'
      - $ref: '#/components/parameters/until'
      - $ref: '#/components/parameters/zone'
      - $ref: '#/components/parameters/limit'
      - $ref: '#/components/parameters/cursor'
      - $ref: '#/components/parameters/format'
      responses:
        default: {$ref: '#/components/responses/Error'}
        '200':
          description: One page.
          content:
            text/csv: {}
            application/json:
              schema:
                allOf:
                - $ref: '#/components/schemas/Reply'
                - {type: object, properties: {items: {type: array, items: {$ref: '#/components/schemas/Access'}}}}
  /history:
    get:
      operationId: history
      summary: Every change to an access, with its cause.
      parameters:
      - $ref: '#/components/parameters/cluster'
      - $ref: '#/components/parameters/namespace'
      - $ref: '#/components/parameters/kind'
      - $ref: '#/components/parameters/object'
      - $ref: '#/components/parameters/grant'
      - $ref: '#/components/parameters/since'
      - $ref: '#/components/parameters/until'
      - $ref: '#/components/parameters/order'
      - $ref: '#/components/parameters/zone'
      - $ref: '#/components/parameters/limit'
      - $ref: '#/components/parameters/cursor'
      - $ref: '#/components/parameters/format'
      responses:
        default: {$ref: '#/components/responses/Error'}
        '200':
          description: One page.
          content:
            text/csv: {}
            application/json:
              schema:
                allOf:
                - $ref: '#/components/schemas/Reply'
                - {type: object, properties: {items: {type: array, items: {$ref: '#/components/schemas/HistoryItem'}}}}
  /changes:
    get:
      operationId: changes
      summary: Every change to a permission, used or not.
      parameters:
      - $ref: '#/components/parameters/cluster'
      - $ref: '#/components/parameters/namespace'
      - $ref: '#/components/parameters/kind'
      - $ref: '#/components/parameters/object'
      - $ref: '#/components/parameters/grant'
      - $ref: '#/components/parameters/since'
      - $ref: '#/components/parameters/until'
      - $ref: '#/components/parameters/order'
      - $ref: '#/components/parameters/zone'
      - $ref: '#/components/parameters/limit'
      - $ref: '#/components/parameters/cursor'
      - $ref: '#/components/parameters/format'
      responses:
        default: {$ref: '#/components/responses/Error'}
        '200':
          description: One page.
          content:
            text/csv: {}
            application/json:
              schema:
                allOf:
                - $ref: '#/components/schemas/Reply'
                - {type: object, properties: {items: {type: array, items: {$ref: '#/components/schemas/PermissionChangeItem'}}}}
  /events:
    get:
      operationId: events
      summary: The raw log.
      parameters:
      - $ref: '#/components/parameters/cluster'
      - $ref: '#/components/parameters/namespace'
      - $ref: '#/components/parameters/kind'
      - $ref: '#/components/parameters/object'
      - $ref: '#/components/parameters/grant'
      - $ref: '#/components/parameters/since'
      - $ref: '#/components/parameters/until'
      - $ref: '#/components/parameters/zone'
      - $ref: '#/components/parameters/limit'
      - $ref: '#/components/parameters/cursor'
      - $ref: '#/components/parameters/format'
      responses:
        default: {$ref: '#/components/responses/Error'}
        '200':
          description: One page.
          content:
            text/csv: {}
            application/json:
              schema:
                allOf:
                - $ref: '#/components/schemas/Reply'
                - {type: object, properties: {items: {type: array, items: {$ref: '#/components/schemas/LogItem'}}}}
  /reach:
    get:
      operationId: reach
      summary: Who could deploy to a Target, and what was bound to it.
      parameters:
      - $ref: '#/components/parameters/cluster'
      - $ref: '#/components/parameters/itsNamespace'
      - $ref: '#/components/parameters/oneObject'
      - $ref: '#/components/parameters/grant'
      - $ref: '#/components/parameters/since'
      - $ref: '#/components/parameters/until'
      - $ref: '#/components/parameters/zone'
      - $ref: '#/components/parameters/limit'
      - $ref: '#/components/parameters/cursor'
      - $ref: '#/components/parameters/format'
      responses:
        default: {$ref: '#/components/responses/Error'}
        '200':
          description: One page.
          content:
            text/csv: {}
            application/json:
              schema:
                allOf:
                - $ref: '#/components/schemas/Reply'
                - {type: object, properties: {items: {type: array, items: {$ref: '#/components/schemas/Reach'}}}}
  /unused:
    get:
      operationId: unused
      summary: Permissions that no reference relies on, and whether each is safe to remove.
      parameters:
      - $ref: '#/components/parameters/cluster'
      - $ref: '#/components/parameters/namespace'
      - $ref: '#/components/parameters/kind'
      - $ref: '#/components/parameters/object'
      - $ref: '#/components/parameters/grant'
      - $ref: '#/components/parameters/for'
      - $ref: '#/components/parameters/ignore-gaps'
      - $ref: '#/components/parameters/zone'
      - $ref: '#/components/parameters/limit'
      - $ref: '#/components/parameters/cursor'
      - $ref: '#/components/parameters/format'
      responses:
        default: {$ref: '#/components/responses/Error'}
        '200':
          description: One page.
          content:
            text/csv: {}
            application/json:
              schema:
                allOf:
                - $ref: '#/components/schemas/Reply'
                - {type: object, properties: {items: {type: array, items: {$ref: '#/components/schemas/Unused'}}}}
  /narrowed:
    get:
      operationId: narrowed
      summary: Grants without their permissions that are safe to remove.
      parameters:
      - $ref: '#/components/parameters/cluster'
      - $ref: '#/components/parameters/namespace'
      - $ref: '#/components/parameters/kind'
      - $ref: '#/components/parameters/object'
      - $ref: '#/components/parameters/grant'
      - $ref: '#/components/parameters/for'
      - $ref: '#/components/parameters/ignore-gaps'
      - $ref: '#/components/parameters/zone'
      - $ref: '#/components/parameters/limit'
      - $ref: '#/components/parameters/cursor'
      - $ref: '#/components/parameters/format'
      responses:
        default: {$ref: '#/components/responses/Error'}
        '200':
          description: One page.
          content:
            text/csv: {}
            application/json:
              schema:
                allOf:
                - $ref: '#/components/schemas/Reply'
                - {type: object, properties: {items: {type: array, items: {$ref: '#/components/schemas/NarrowedGrant'}}}}
  /explain:
    get:
      operationId: explain
      summary: Why an object is in its state, and the grant that would fix it.
      parameters:
      - $ref: '#/components/parameters/cluster'
      - $ref: '#/components/parameters/itsNamespace'
      - $ref: '#/components/parameters/oneObject'
      - $ref: '#/components/parameters/at'
      - $ref: '#/components/parameters/zone'
      - $ref: '#/components/parameters/limit'
      - $ref: '#/components/parameters/cursor'
      - $ref: '#/components/parameters/format'
      responses:
        default: {$ref: '#/components/responses/Error'}
        '200':
          description: One page.
          content:
            text/csv: {}
            application/json:
              schema:
                allOf:
                - $ref: '#/components/schemas/Reply'
                - {type: object, properties: {items: {type: array, items: {$ref: '#/components/schemas/Explanation'}}}}
  /revocation:
    get:
      operationId: revocation
      summary: The full impact of one revocation.
      parameters:
      - $ref: '#/components/parameters/id'
      - $ref: '#/components/parameters/zone'
      - $ref: '#/components/parameters/limit'
      - $ref: '#/components/parameters/cursor'
      - $ref: '#/components/parameters/format'
      responses:
        default: {$ref: '#/components/responses/Error'}
        '200':
          description: One page.
          content:
            text/csv: {}
            application/json:
              schema:
                allOf:
                - $ref: '#/components/schemas/Reply'
                - {type: object, properties: {items: {type: array, items: {$ref: '#/components/schemas/RevocationReport'}}}}
  /revocations:
    get:
      operationId: revocations
      summary: Revocations in short, newest first.
      parameters:
      - $ref: '#/components/parameters/cluster'
      - $ref: '#/components/parameters/namespace'
      - $ref: '#/components/parameters/since'
      - $ref: '#/components/parameters/until'
      - $ref: '#/components/parameters/zone'
      - $ref: '#/components/parameters/limit'
      - $ref: '#/components/parameters/cursor'
      - $ref: '#/components/parameters/format'
      responses:
        default: {$ref: '#/components/responses/Error'}
        '200':
          description: One page.
          content:
            text/csv: {}
            application/json:
              schema:
                allOf:
                - $ref: '#/components/schemas/Reply'
                - {type: object, properties: {items: {type: array, items: {$ref: '#/components/schemas/RevocationItem'}}}}
  /refused:
    get:
      operationId: refused
      summary: References that no grant covers.
      parameters:
      - $ref: '#/components/parameters/cluster'
      - $ref: '#/components/parameters/namespace'
      - $ref: '#/components/parameters/kind'
      - $ref: '#/components/parameters/object'
      - $ref: '#/components/parameters/at'
      - $ref: '#/components/parameters/zone'
      - $ref: '#/components/parameters/limit'
      - $ref: '#/components/parameters/cursor'
      - $ref: '#/components/parameters/format'
      responses:
        default: {$ref: '#/components/responses/Error'}
        '200':
          description: One page.
          content:
            text/csv: {}
            application/json:
              schema:
                allOf:
                - $ref: '#/components/schemas/Reply'
                - {type: object, properties: {items: {type: array, items: {$ref: '#/components/schemas/Refused'}}}}
  /map:
    get:
      operationId: map
      summary: Permissions, used, unused or lacking. Refusals come first, then the most used.
      parameters:
      - $ref: '#/components/parameters/cluster'
      - $ref: '#/components/parameters/namespace'
      - $ref: '#/components/parameters/kind'
      - $ref: '#/components/parameters/at'
      - $ref: '#/components/parameters/state'
      - $ref: '#/components/parameters/from'
      - $ref: '#/components/parameters/to'
      - $ref: '#/components/parameters/zone'
      - $ref: '#/components/parameters/limit'
      - $ref: '#/components/parameters/cursor'
      - $ref: '#/components/parameters/format'
      responses:
        default: {$ref: '#/components/responses/Error'}
        '200':
          description: One page.
          content:
            text/csv: {}
            application/json:
              schema:
                allOf:
                - $ref: '#/components/schemas/Reply'
                - {type: object, properties: {items: {type: array, items: {$ref: '#/components/schemas/Edge'}}}}
  /matrix:
    get:
      operationId: matrix
      summary: The map, counted by groups of namespaces. It has at most 64 rows and 30 columns.
      parameters:
      - $ref: '#/components/parameters/cluster'
      - $ref: '#/components/parameters/namespace'
      - $ref: '#/components/parameters/kind'
      - $ref: '#/components/parameters/at'
      - $ref: '#/components/parameters/state'
      - $ref: '#/components/parameters/from'
      - $ref: '#/components/parameters/to'
      - $ref: '#/components/parameters/zone'
      - $ref: '#/components/parameters/limit'
      - $ref: '#/components/parameters/cursor'
      - $ref: '#/components/parameters/format'
      responses:
        default: {$ref: '#/components/responses/Error'}
        '200':
          description: One page.
          content:
            text/csv: {}
            application/json:
              schema:
                allOf:
                - $ref: '#/components/schemas/Reply'
                - {type: object, properties: {items: {type: array, items: {$ref: '#/components/schemas/MatrixCell'}}}}
  /expiring:
    get:
      operationId: expiring
      summary: Permissions whose grants all expire, the soonest first.
      parameters:
      - $ref: '#/components/parameters/cluster'
      - $ref: '#/components/parameters/namespace'
      - $ref: '#/components/parameters/zone'
      - $ref: '#/components/parameters/limit'
      - $ref: '#/components/parameters/cursor'
      - $ref: '#/components/parameters/format'
      responses:
        default: {$ref: '#/components/responses/Error'}
        '200':
          description: One page.
          content:
            text/csv: {}
            application/json:
              schema:
                allOf:
                - $ref: '#/components/schemas/Reply'
                - {type: object, properties: {items: {type: array, items: {$ref: '#/components/schemas/Access'}}}}
  /search:
    get:
      operationId: search
      summary: Clusters, namespaces, grants, objects and alerts by name or id. Up to 8 of each.
      parameters:
      - $ref: '#/components/parameters/text'
      - $ref: '#/components/parameters/zone'
      - $ref: '#/components/parameters/limit'
      - $ref: '#/components/parameters/cursor'
      - $ref: '#/components/parameters/format'
      responses:
        default: {$ref: '#/components/responses/Error'}
        '200':
          description: One page.
          content:
            text/csv: {}
            application/json:
              schema:
                allOf:
                - $ref: '#/components/schemas/Reply'
                - {type: object, properties: {items: {type: array, items: {$ref: '#/components/schemas/SearchHit'}}}}
  /review:
    get:
      operationId: review
      summary: The access review of one namespace, as `grantline audit report` writes it, unsigned.
      parameters:
      - $ref: '#/components/parameters/cluster'
      - {name: namespace, in: query, required: true, schema: {type: string}}
      - {name: since, in: query, required: true, schema: {type: string}}
      - $ref: '#/components/parameters/until'
      - $ref: '#/components/parameters/zone'
      - {name: format, in: query, schema: {type: string, enum: [json, zip], default: json}}
      responses:
        default: {$ref: '#/components/responses/Error'}
        '200':
          description: Its report.json, or all of its files.
          content:
            application/zip: {}
            application/json:
              schema: {type: object}
  /timeline:
    get:
      operationId: timeline
      summary: The number of accesses in up to 120 equal parts of a range.
      parameters:
      - $ref: '#/components/parameters/cluster'
      - $ref: '#/components/parameters/namespace'
      - $ref: '#/components/parameters/kind'
      - $ref: '#/components/parameters/object'
      - $ref: '#/components/parameters/since'
      - $ref: '#/components/parameters/until'
      - $ref: '#/components/parameters/zone'
      - $ref: '#/components/parameters/limit'
      - $ref: '#/components/parameters/cursor'
      - $ref: '#/components/parameters/format'
      responses:
        default: {$ref: '#/components/responses/Error'}
        '200':
          description: One page.
          content:
            text/csv: {}
            application/json:
              schema:
                allOf:
                - $ref: '#/components/schemas/Reply'
                - {type: object, properties: {items: {type: array, items: {$ref: '#/components/schemas/Period'}}}}
  /watch:
    get:
      operationId: watch
      summary: Changes to access as they happen.
      parameters:
      - $ref: '#/components/parameters/cluster'
      - $ref: '#/components/parameters/namespace'
      - $ref: '#/components/parameters/kind'
      - $ref: '#/components/parameters/object'
      - $ref: '#/components/parameters/grant'
      - $ref: '#/components/parameters/since'
      - $ref: '#/components/parameters/zone'
      responses:
        default: {$ref: '#/components/responses/Error'}
        '200':
          description: >-
            Server-sent events. `change` holds a HistoryItem, `gap` a BlindSpot and `note` a string.
            `error` holds an Error, and ends the stream.
          content:
            text/event-stream: {}
  /status:
    get:
      operationId: status
      summary: How each cluster stands.
      parameters:
      - $ref: '#/components/parameters/cluster'
      - $ref: '#/components/parameters/zone'
      - $ref: '#/components/parameters/format'
      responses:
        default: {$ref: '#/components/responses/Error'}
        '200':
          description: Every cluster.
          content:
            text/csv: {}
            application/json:
              schema: {type: object, properties: {items: {type: array, items: {$ref: '#/components/schemas/ClusterStatus'}}}}
  /fleet:
    get:
      operationId: fleet
      summary: Totals, and the clusters that most need attention.
      parameters:
      - $ref: '#/components/parameters/cluster'
      - $ref: '#/components/parameters/match'
      - $ref: '#/components/parameters/health'
      - $ref: '#/components/parameters/limit'
      responses:
        default: {$ref: '#/components/responses/Error'}
        '200':
          description: The fleet.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Overview'}
  /pulse:
    get:
      operationId: pulse
      summary: Whether anything has changed. It is cheap, so that a client may ask often.
      responses:
        default: {$ref: '#/components/responses/Error'}
        '200':
          description: The pulse.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Pulse'}
  /inventory:
    get:
      operationId: inventory
      summary: The objects of whole clusters, for `grantline gate --live`.
      parameters:
      - $ref: '#/components/parameters/cluster'
      - $ref: '#/components/parameters/stale-after'
      - $ref: '#/components/parameters/api'
      responses:
        default: {$ref: '#/components/responses/Error'}
        '200':
          description: Every cluster that the caller sees whole, and that is not retired.
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: '#/components/schemas/PackedHoldings'}}
                  notes: {type: array, items: {type: string}}
  /whoami:
    get:
      operationId: whoami
      summary: The caller, and what it sees.
      responses:
        default: {$ref: '#/components/responses/Error'}
        '200':
          description: The caller.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Identity'}
components:
  securitySchemes:
    token: {type: http, scheme: bearer, description: Any token that the cluster accepts.}
    tokenCluster:
      type: apiKey
      in: header
      name: Grantline-Cluster
      description: The cluster that the token is for, percent-encoded. Needed if the server has several.
  responses:
    Error:
      description: 400 a bad parameter, 401 not signed in, 403 not allowed, 404 not in the log, 503 try again.
      content:
        application/json:
          schema: {type: object, required: [error], properties: {error: {type: string}}}
  parameters:
    cluster:
      name: cluster
      in: query
      description: Only these clusters.
      schema: {type: array, items: {type: string}}
    namespace:
      name: namespace
      in: query
      description: Only with this namespace at either end.
      schema: {type: string}
    kind:
      name: kind
      in: query
      description: Only with this kind at either end.
      schema: {type: string}
    object:
      name: object
      in: query
      description: Only with this NAME, KIND/NAME or KIND/NAMESPACE/NAME at either end.
      schema: {type: string}
    grant:
      name: grant
      in: query
      description: Only what this NAME or NAMESPACE/NAME covered.
      schema: {type: string}
    oneObject:
      name: object
      in: query
      required: true
      description: KIND/NAME.
      schema: {type: string}
    itsNamespace:
      name: namespace
      in: query
      required: true
      description: The object's namespace.
      schema: {type: string}
    id:
      name: id
      in: query
      required: true
      description: From an alert or the history.
      schema: {type: string}
    at:
      name: at
      in: query
      description: An instant. RFC 3339, a date, a time ago such as 2h, or now.
      schema: {type: string}
    since:
      name: since
      in: query
      description: From this time on, written like `at`.
      schema: {type: string}
    until:
      name: until
      in: query
      description: Up to this time and not including it, written like `at`.
      schema: {type: string}
    for:
      name: for
      in: query
      description: Only those unused for this long, such as 90d.
      schema: {type: string}
    ignore-gaps:
      name: ignore-gaps
      in: query
      description: Gaps of up to this length, such as 5m, do not count against removing a permission.
      schema: {type: string}
    api:
      name: api
      in: query
      description: The APIs that must be up to date, or the cluster is doubted. Repeatable.
      schema: {type: string, enum: [solar, gateway], default: solar}
    stale-after:
      name: stale-after
      in: query
      description: How long a cluster may be silent before it is doubted.
      schema: {type: string, default: 5m}
    order:
      name: order
      in: query
      description: Which come first.
      schema: {type: string, enum: [oldest, newest], default: oldest}
    state:
      name: state
      in: query
      description: Only permissions in this state.
      schema: {type: string, enum: [Used, Unused, Refused]}
    from:
      name: from
      in: query
      description: Only from this namespace, or from those in FIRST..LAST.
      schema: {type: string}
    to:
      name: to
      in: query
      description: Only to this namespace, or to those in FIRST..LAST.
      schema: {type: string}
    text:
      name: text
      in: query
      required: true
      description: A part of a name or of KIND/NAMESPACE/NAME, or an alert's whole id.
      schema: {type: string}
    match:
      name: match
      in: query
      description: Only clusters whose name contains this.
      schema: {type: string}
    health:
      name: health
      in: query
      description: Only clusters in this state.
      schema: {type: string, enum: [InSync, Lagging, Silent, Unknown, FileFed, Unbound, Retired]}
    zone:
      name: zone
      in: query
      description: For times that name none, and for CSV.
      schema: {type: string, default: UTC}
    limit:
      name: limit
      in: query
      description: The most items in a page. CSV without it has all.
      schema: {type: integer, minimum: 1, maximum: 10000, default: 1000}
    cursor:
      name: cursor
      in: query
      description: The `next` of the page before.
      schema: {type: string}
    format:
      name: format
      in: query
      description: The form of the answer. `csv-with-gaps` adds a last column, and a row for each gap.
      schema: {type: string, enum: [json, csv, csv-with-gaps], default: json}
  schemas:
    Reply:
      description: A page. `next` is absent on the last.
      type: object
      properties:
        items: {type: array, items: {type: object}}
        gaps: {type: array, items: {$ref: '#/components/schemas/BlindSpot'}}
        notes: {type: array, items: {type: string}}
        next: {type: string}
    BlindSpot:
      description: A gap, or a time for which the log cannot say what happened.
      type: object
      properties:
        cluster: {type: string}
        from: {type: string, format: date-time}
        to: {type: string, format: date-time, nullable: true}
        reason: {type: string}
    End:
      description: One end of a reference. In a permission it has no name, unless a grant names one object.
      type: object
      properties:
        group: {type: string}
        kind: {type: string}
        namespace: {type: string}
        name: {type: string}
    Access:
      description: >-
        An access or a permission. `until` is null while it lasts. If a snapshot found its start or its
        end, `sinceNotBefore` or `untilNotBefore` is the start of the gap in which that happened.
      type: object
      properties:
        cluster: {type: string}
        from: {$ref: '#/components/schemas/End'}
        to: {$ref: '#/components/schemas/End'}
        since: {type: string, format: date-time}
        until: {type: string, format: date-time, nullable: true}
        grants: {type: array, items: {type: string}}
        templates: {type: array, items: {type: string}}
        sinceNotBefore: {type: string, format: date-time, nullable: true}
        untilNotBefore: {type: string, format: date-time, nullable: true}
        expires: {type: string, format: date-time, nullable: true, description: When a permission's last grant expires.}
    Actor:
      description: Who made a change to a grant.
      type: object
      properties:
        user: {type: string}
        groups: {type: array, items: {type: string}}
        impersonatedBy: {type: string, nullable: true}
        verb: {type: string}
    HistoryItem:
      description: One change to an access. A null actor is unknown, and a hint is no proof.
      type: object
      properties:
        time: {type: string, format: date-time}
        change: {type: string, enum: [Granted, Revoked, Ended, Denied]}
        cluster: {type: string}
        from: {$ref: '#/components/schemas/End'}
        to: {$ref: '#/components/schemas/End'}
        since: {type: string, format: date-time, nullable: true}
        until: {type: string, format: date-time, nullable: true}
        grants: {type: array, items: {type: string}}
        cause: {type: string}
        template: {type: string, nullable: true}
        sequence: {type: integer, format: int64}
        revocation: {type: string, nullable: true}
        actor: {allOf: [{$ref: '#/components/schemas/Actor'}], nullable: true}
        hint: {type: string, nullable: true}
        notBefore: {type: string, format: date-time, nullable: true}
        sinceNotBefore: {type: string, format: date-time, nullable: true}
        untilNotBefore: {type: string, format: date-time, nullable: true}
    PermissionChangeItem:
      description: A grant began or ceased to cover a permission. `notBefore` is null if that was watched.
      type: object
      properties:
        time: {type: string, format: date-time}
        notBefore: {type: string, format: date-time, nullable: true}
        change: {type: string, enum: [Opened, Closed]}
        cluster: {type: string}
        grant: {type: string}
        from: {$ref: '#/components/schemas/End'}
        to: {$ref: '#/components/schemas/End'}
        cause: {type: string}
        template: {type: string, nullable: true}
        sequence: {type: integer, format: int64}
        actor: {allOf: [{$ref: '#/components/schemas/Actor'}], nullable: true}
        hint: {type: string, nullable: true}
        accesses: {type: integer, format: int64}
    LogItem:
      description: One record of the log.
      type: object
      properties:
        time: {type: string, format: date-time}
        cluster: {type: string}
        sequence: {type: integer, format: int64}
        type: {type: string}
        object: {allOf: [{$ref: '#/components/schemas/End'}], nullable: true}
        hash: {type: string}
        previous: {type: string}
        applied: {type: boolean}
        body: {type: object}
    Reach:
      description: One way in which a Target could be deployed to.
      type: object
      properties:
        type: {type: string, enum: [Permitted, Bound]}
        cluster: {type: string}
        from: {$ref: '#/components/schemas/End'}
        to: {$ref: '#/components/schemas/End'}
        binding: {type: string, nullable: true}
        since: {type: string, format: date-time}
        until: {type: string, format: date-time, nullable: true}
        grants: {type: array, items: {type: string}}
        local: {type: boolean}
        sinceNotBefore: {type: string, format: date-time, nullable: true}
        untilNotBefore: {type: string, format: date-time, nullable: true}
    Unused:
      description: A permission that nothing relies on.
      type: object
      properties:
        cluster: {type: string}
        from: {$ref: '#/components/schemas/End'}
        to: {$ref: '#/components/schemas/End'}
        since: {type: string, format: date-time}
        until: {type: string, format: date-time, nullable: true}
        grants: {type: array, items: {type: string}}
        lastUsed: {type: string, format: date-time, nullable: true}
        sinceNotBefore: {type: string, format: date-time, nullable: true}
        verdict: {type: string, enum: [Safe, NeededLater, Generated, TooYoung, NotWatched]}
        reason: {type: string}
    NarrowedGrant:
      description: A grant without `removed` of its permissions. `manifest` is YAML, of one grant or several.
      type: object
      properties:
        cluster: {type: string}
        grant: {$ref: '#/components/schemas/End'}
        removed: {type: integer, format: int64}
        advice: {type: array, items: {type: string}}
        manifest: {type: string}
    Explanation:
      description: One object in one cluster. `fix` is YAML.
      type: object
      properties:
        cluster: {type: string}
        object: {$ref: '#/components/schemas/End'}
        exists: {type: boolean}
        conditions: {type: array, items: {$ref: '#/components/schemas/Status'}}
        hops: {type: array, items: {$ref: '#/components/schemas/Hop'}}
        nearMisses: {type: array, items: {type: string}}
        fix: {type: string, nullable: true}
        changed: {type: string, format: date-time, nullable: true}
        cause: {type: string, nullable: true}
        actor: {allOf: [{$ref: '#/components/schemas/Actor'}], nullable: true}
        hint: {type: string, nullable: true}
        notBefore: {type: string, format: date-time, nullable: true}
        advice: {type: array, items: {type: string}}
    Status:
      description: A condition.
      type: object
      properties:
        type: {type: string}
        status: {type: string}
        reason: {type: string}
        message: {type: string}
    Hop:
      description: One reference that was followed, and the change to a grant that decided it.
      type: object
      properties:
        depth: {type: integer, format: int64}
        from: {$ref: '#/components/schemas/End'}
        to: {$ref: '#/components/schemas/End'}
        permitted: {type: boolean}
        grants: {type: array, items: {type: string}}
        finding: {type: string}
        changed: {type: string, format: date-time, nullable: true}
        cause: {type: string, nullable: true}
        actor: {allOf: [{$ref: '#/components/schemas/Actor'}], nullable: true}
        hint: {type: string, nullable: true}
        notBefore: {type: string, format: date-time, nullable: true}
    RevocationReport:
      description: All that one revocation did. `manifest` is for the grant's own namespace.
      type: object
      properties:
        id: {type: string}
        cluster: {type: string}
        time: {type: string, format: date-time}
        grant: {$ref: '#/components/schemas/End'}
        cause: {type: string}
        permissions: {type: array, items: {$ref: '#/components/schemas/Access'}}
        affected: {type: array, items: {$ref: '#/components/schemas/HistoryItem'}}
        workloads: {type: array, items: {$ref: '#/components/schemas/Workload'}}
        manifest: {type: string, nullable: true}
        actor: {allOf: [{$ref: '#/components/schemas/Actor'}], nullable: true}
        hint: {type: string, nullable: true}
        notBefore: {type: string, format: date-time, nullable: true}
        advice: {type: array, items: {type: string}}
    Workload:
      description: What SolAr does to one Target as a result.
      type: object
      properties:
        target: {$ref: '#/components/schemas/End'}
        effect: {type: string}
    RevocationItem:
      description: One revocation, with the number of accesses that it ended.
      type: object
      properties:
        id: {type: string}
        cluster: {type: string}
        time: {type: string, format: date-time}
        grant: {$ref: '#/components/schemas/End'}
        cause: {type: string}
        accesses: {type: integer, format: int64}
        actor: {allOf: [{$ref: '#/components/schemas/Actor'}], nullable: true}
        hint: {type: string, nullable: true}
        notBefore: {type: string, format: date-time, nullable: true}
    Refused:
      description: A reference that no grant covers.
      type: object
      properties:
        cluster: {type: string}
        from: {$ref: '#/components/schemas/End'}
        to: {$ref: '#/components/schemas/End'}
    Edge:
      description: A permission, and how many references use it or lack it.
      type: object
      properties:
        cluster: {type: string}
        from: {$ref: '#/components/schemas/End'}
        to: {$ref: '#/components/schemas/End'}
        state: {type: string, enum: [Used, Unused, Refused]}
        references: {type: integer, format: int64}
        grants: {type: array, items: {type: string}}
    Period:
      description: How many accesses held during some of a period.
      type: object
      properties:
        since: {type: string, format: date-time}
        until: {type: string, format: date-time}
        accesses: {type: integer, format: int64}
    ClusterStatus:
      description: How one cluster stands.
      type: object
      properties:
        cluster: {type: string}
        inSync: {type: boolean}
        state: {type: string, enum: [InSync, Lagging, Silent, Unknown, FileFed, Unbound, Retired]}
        lastHeard: {type: string, format: date-time, nullable: true}
        sequence: {type: integer, format: int64}
        lag: {type: integer, format: int64}
        refusedReferences: {type: integer, format: int64}
        unwritten: {type: integer, format: int64, nullable: true}
        unreadable: {$ref: '#/components/schemas/UnreadableObjects'}
    UnreadableObjects:
      description: The objects that could not be understood, of those that the caller may see.
      type: object
      properties:
        total: {type: integer, format: int64}
        names: {type: array, maxItems: 20, items: {type: string}}
    PackedHoldings:
      description: A cluster's objects, each an ObjectState in Avro's single-object encoding.
      type: object
      properties:
        cluster: {type: string}
        objects: {type: array, items: {type: string, format: byte}}
        doubt: {type: string, nullable: true}
    Identity:
      description: A caller, who sees the fleet, or some clusters whole and some namespaces of others.
      type: object
      properties:
        user: {type: string, nullable: true}
        fleet: {type: boolean}
        clusters: {type: array, items: {type: string}}
        namespaces: {type: object, additionalProperties: {type: array, items: {type: string}}}
    MatrixCell:
      description: How many permissions from one group of namespaces to another are in each state.
      type: object
      properties:
        from: {$ref: '#/components/schemas/Group'}
        to: {$ref: '#/components/schemas/Group'}
        used: {type: integer, format: int64}
        unused: {type: integer, format: int64}
        refused: {type: integer, format: int64}
    Group:
      description: Namespaces that follow each other in the alphabet.
      type: object
      properties:
        first: {type: string}
        last: {type: string}
        namespaces: {type: integer}
    SearchHit:
      description: One thing that was found. Only an alert has an id, a time and a sequence.
      type: object
      properties:
        type: {type: string, enum: [Cluster, Namespace, Grant, Object, Revocation, Opening]}
        cluster: {type: string}
        namespace: {type: string, nullable: true}
        object: {allOf: [{$ref: '#/components/schemas/End'}], nullable: true}
        id: {type: string, nullable: true}
        time: {type: string, format: date-time, nullable: true}
        sequence: {type: integer, format: int64, nullable: true}
    Overview:
      description: The totals count every cluster. `matching` counts those that pass the filter.
      type: object
      properties:
        states: {type: object, additionalProperties: {type: integer}}
        refusedReferences: {type: integer, format: int64}
        lag: {type: integer, format: int64}
        matching: {type: integer}
        items: {type: array, items: {$ref: '#/components/schemas/ClusterStatus'}}
        heldTemplates: {type: array, items: {$ref: '#/components/schemas/HeldTemplate'}}
    HeldTemplate:
      description: A GrantTemplate with an edit that is held back. Only who sees a whole cluster sees these.
      type: object
      properties:
        cluster: {type: string}
        name: {type: string}
        reason: {type: string}
        message: {type: string}
    Pulse:
      description: >-
        `version` changes with the log or the state of any cluster that the caller sees. Every cluster
        that is in sync has been heard up to `time`.
      type: object
      properties:
        time: {type: string, format: date-time}
        version: {type: string}
        caller: {$ref: '#/components/schemas/Identity'}
