/** From Kubernetes audit events, which say who changed a grant, to the actors topic. */
@NullMarked
package dev.grantline.bridge.actors;

import org.jspecify.annotations.NullMarked;
