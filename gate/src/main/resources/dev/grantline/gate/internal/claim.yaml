# RBAC cannot limit `create` by name. With this policy, making a namespace a tenant takes the verb
# `claim` on its name. `grantline claim-policy` writes it for your GrantTemplates.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: grantline-claim
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
    - apiGroups: [""]
      apiVersions: [v1]
      operations: [CREATE, UPDATE]
      # A write to a subresource can change labels too.
      resources: [namespaces, namespaces/status, namespaces/finalize]
  variables:
  # Every entry of tenants.names.
  - name: tenantNames
    expression: "@tenantNames@"
  # Every key in tenants.selector.
  - name: tenantLabels
    expression: "@tenantLabels@"
  # Every namespace that a template names. Whoever created one would get its access.
  - name: reservedNames
    expression: "@reservedNames@"

  - name: name
    expression: object.metadata.name
  - name: setsTenantLabel
    expression: >-
      variables.tenantLabels.exists(key, object.metadata.?labels[?key].hasValue() &&
        (oldObject == null || oldObject.metadata.?labels[?key] != object.metadata.?labels[?key]))
  - name: hasTenantName
    expression: >-
      variables.tenantNames.exists(n,
        n.endsWith('*') ? variables.name.startsWith(n.replace('*', '')) : variables.name == n)
  - name: hasReservedName
    expression: >-
      variables.reservedNames.exists(n,
        n.endsWith('*') ? variables.name.startsWith(n.replace('*', '')) : variables.name == n)
  validations:
  # Those who may edit templates decide what is reserved, and so may create it.
  - expression: >-
      !variables.hasReservedName || (!variables.setsTenantLabel && (oldObject != null ||
        authorizer.group('grantline.dev').resource('granttemplates').check('update').allowed()))
    messageExpression: "'The name ' + variables.name + ' is reserved. Choose another.'"
    reason: Forbidden
  - expression: >-
      !(variables.setsTenantLabel || (oldObject == null && variables.hasTenantName)) ||
        authorizer.group('').resource('namespaces').name(variables.name).check('claim').allowed()
    messageExpression: >-
      'Making ' + variables.name + ' a tenant takes the verb claim on that name. Ask an administrator.'
    reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: grantline-claim
spec:
  policyName: grantline-claim
  validationActions: [Deny]
