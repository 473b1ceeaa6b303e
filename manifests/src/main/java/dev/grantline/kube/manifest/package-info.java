/** Reads Kubernetes objects from YAML and JSON files, remembering where each one starts. */
@NullMarked
package dev.grantline.kube.manifest;

import org.jspecify.annotations.NullMarked;
