/** The HTTP server of a process: its probes, its TLS and the Kubernetes audit webhook. */
@NullMarked
package dev.grantline.audit.api.internal;

import org.jspecify.annotations.NullMarked;
