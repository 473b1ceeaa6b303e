package dev.grantline.bench;

import com.google.common.collect.ContiguousSet;
import com.google.common.collect.Lists;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.ObjectId;
import java.util.List;

/** Some Releases of one tenant, all behind one grant. */
record ReleasesBehindGrant(String owner, String tenant, int releases) {
  SampleObject grant() {
    return SampleObject.grant(owner, Kind.COMPONENT_VERSION, tenant, Kind.RELEASE);
  }

  ObjectId release(int n) {
    return Kind.RELEASE.id(tenant, "release-" + n);
  }

  /** Everything, the grant first. Each is made when it is read, so a million take no memory. */
  List<SampleObject> objects() {
    ObjectId version = Kind.COMPONENT_VERSION.id(owner, "app-v1");
    List<SampleObject> owners =
        List.of(grant(), SampleObject.of(version, Kind.COMPONENT.id(owner, "app")));
    return Lists.transform(
        ContiguousSet.closedOpen(0, owners.size() + releases).asList(),
        n ->
            n < owners.size()
                ? owners.get(n)
                : SampleObject.of(release(n - owners.size()), version));
  }
}
