/** Talking to a Kubernetes API server: requests, watches, credentials and leader election. */
@NullMarked
package dev.grantline.kube;

import org.jspecify.annotations.NullMarked;
