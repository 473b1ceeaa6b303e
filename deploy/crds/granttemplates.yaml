# Optional. Grantline picks it up without a restart. See docs/guides/onboard-tenants.md.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: granttemplates.grantline.dev
spec:
  group: grantline.dev
  scope: Cluster
  names:
    kind: GrantTemplate
    plural: granttemplates
    singular: granttemplate
    shortNames: [gt]
  versions:
  - name: v1alpha1
    served: true
    storage: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - {name: Ready, type: string, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
    - {name: Reason, type: string, jsonPath: '.status.conditions[?(@.type=="Ready")].reason'}
    - {name: Tenants, type: integer, jsonPath: .status.tenants}
    - {name: Grants, type: integer, jsonPath: .status.grants}
    - {name: RoleBindings, type: integer, jsonPath: .status.roleBindings}
    - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
    - {name: Message, type: string, priority: 1, jsonPath: '.status.conditions[?(@.type=="Ready")].message'}
    schema:
      openAPIV3Schema:
        description: >-
          Generates ReferenceGrants and RoleBindings for each tenant namespace.
          In a name, namespace or group, ${tenant} stands for the tenant's name.
        type: object
        required: [spec]
        properties:
          metadata:
            type: object
            properties:
              name: {type: string, maxLength: 63}
          spec:
            type: object
            properties:
              tenants:
                description: A namespace is a tenant if it matches names or selector. With neither, none is.
                type: object
                properties:
                  names:
                    description: Exact names, and prefixes such as team-*.
                    type: array
                    maxItems: 5000
                    items:
                      type: string
                      maxLength: 63
                      pattern: '^([a-z0-9]([-a-z0-9]*[a-z0-9])?|([a-z0-9][-a-z0-9]*)?\*)$'
                      x-kubernetes-validations:
                      - rule: self != '*'
                        message: a bare * would choose every namespace
                      - rule: "!self.startsWith('kube-')"
                        message: kube-* namespaces cannot be tenants
                  selector:
                    description: A label selector. It never chooses a kube-* namespace.
                    type: object
                    x-kubernetes-validations:
                    - rule: >-
                        (has(self.matchLabels) && size(self.matchLabels) > 0) ||
                        (has(self.matchExpressions) && size(self.matchExpressions) > 0)
                      message: an empty selector would choose every namespace
                    properties:
                      matchLabels:
                        type: object
                        additionalProperties: {type: string}
                      matchExpressions:
                        type: array
                        items:
                          type: object
                          required: [key, operator]
                          properties:
                            key: {type: string}
                            operator: {type: string, enum: [In, NotIn, Exists, DoesNotExist]}
                            values:
                              type: array
                              items: {type: string}
              grants:
                description: The ReferenceGrants of each tenant.
                type: array
                maxItems: 64
                items:
                  type: object
                  required: [name, from, to]
                  x-kubernetes-validations:
                  - rule: >-
                      !has(self.__namespace__) || self.__namespace__ == '' ||
                      self.__namespace__.contains('${tenant}') || self.name.contains('${tenant}')
                    message: in a namespace that all tenants share, the name needs ${tenant}
                  properties:
                    name: {type: string, minLength: 1, maxLength: 253}
                    namespace:
                      description: >-
                        By default the tenant's own. Any other must carry the label
                        grantline.dev/accept-generated-grants=true.
                      type: string
                      maxLength: 128
                      x-kubernetes-validations:
                      - rule: "!self.startsWith('kube-')"
                        message: no grant is generated in a kube-* namespace
                    from:
                      type: array
                      minItems: 1
                      items:
                        type: object
                        required: [kind, namespace]
                        properties:
                          group: {type: string, default: solar.opendefense.cloud}
                          kind: {type: string, minLength: 1}
                          namespace: {type: string, minLength: 1}
                    to:
                      type: array
                      minItems: 1
                      items:
                        type: object
                        required: [kind]
                        properties:
                          group: {type: string, default: solar.opendefense.cloud}
                          kind: {type: string, minLength: 1}
              roleBindings:
                description: The RoleBindings in each tenant's namespace. The sink needs --bind-role for each ClusterRole.
                type: array
                maxItems: 64
                items:
                  type: object
                  required: [name, clusterRole, group]
                  properties:
                    name: {type: string, minLength: 1, maxLength: 253}
                    clusterRole: {type: string, minLength: 1}
                    group:
                      type: string
                      maxLength: 512
                      x-kubernetes-validations:
                      - rule: self.contains('${tenant}')
                        message: the group needs ${tenant}, so it cannot be system:authenticated or the like
              deletionPolicy:
                description: Whether the generated objects go when the template is deleted.
                type: string
                enum: [Retain, Delete]
                default: Retain
              maxTenantsDropped:
                description: >-
                  A number, or a percentage such as 10%. An edit of tenants that would drop more is held
                  until the annotation grantline.dev/confirm-generation names its generation.
                x-kubernetes-int-or-string: true
                minimum: 0
                maximum: 999999999
                pattern: '^(100|[0-9]{1,2})%$'
          status:
            type: object
            properties:
              tenants: {type: integer, description: The namespaces that are chosen.}
              grants: {type: integer, description: The grants that the template keeps.}
              roleBindings: {type: integer, description: The RoleBindings that it keeps.}
              conditions:
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [type]
                items:
                  type: object
                  required: [type, status]
                  properties:
                    type: {type: string}
                    status: {type: string}
                    reason: {type: string}
                    message: {type: string}
                    observedGeneration: {type: integer, format: int64}
                    lastTransitionTime: {type: string, format: date-time}
