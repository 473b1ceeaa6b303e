# The grant that the guide for an incident finds and removes.
apiVersion: solar.opendefense.cloud/v1alpha1
kind: ReferenceGrant
metadata:
  name: debug
  namespace: catalog
spec:
  from:
  - {group: solar.opendefense.cloud, kind: Target, namespace: provider}
  to:
  - {group: solar.opendefense.cloud, kind: Registry}
