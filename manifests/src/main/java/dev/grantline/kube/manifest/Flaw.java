package dev.grantline.kube.manifest;

/**
 * Something wrong with an object.
 *
 * @param field a JSON pointer to where it is; empty for the whole object
 * @param text the cause and the remedy
 */
public record Flaw(String field, String text) {}
