/** Servers on this machine, all on loopback: a Kafka broker, and etcd with kube-apiserver. */
@NullMarked
package dev.grantline.cli.local;

import org.jspecify.annotations.NullMarked;
