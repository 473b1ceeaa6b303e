apiVersion: grantline.dev/v1alpha1
kind: GrantTemplate
metadata:
  name: teams
spec:
  tenants:
    names: [team-*]
    selector:
      matchLabels: {grantline.dev/tenant-of: provider}
  grants:
  - name: provider-access      # in the tenant's own namespace
    from: [{kind: Profile, namespace: provider}, {kind: ReleaseBinding, namespace: provider}]
    to: [{kind: Target}]
  - name: ${tenant}-registries
    namespace: provider
    from: [{kind: Target, namespace: "${tenant}"}]
    to: [{kind: Registry}]
  - name: ${tenant}-releases
    namespace: catalog
    from: [{kind: Release, namespace: "${tenant}"}]
    to: [{kind: ComponentVersion}]
  roleBindings:
  - name: members
    clusterRole: solar-tenant
    group: ${tenant}-members
  maxTenantsDropped: 10%
