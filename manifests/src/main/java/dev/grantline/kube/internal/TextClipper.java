package dev.grantline.kube.internal;

import com.google.common.hash.Hashing;

/** Bounds the text that a tenant chooses, since it ends up in keys, records and messages. */
public final class TextClipper {
  public static final int LONGEST = 1024;

  private static final int PREFIX = 960;

  private TextClipper() {}

  /**
   * A text that is too long becomes its start and a hash of the whole, so equal texts stay equal
   * and others differ. That is just over the limit itself, so no unclipped text can pose as it.
   */
  public static String clip(String text) {
    if (text.length() <= LONGEST) {
      return text;
    }
    int end = Character.isHighSurrogate(text.charAt(PREFIX - 1)) ? PREFIX - 1 : PREFIX;
    return text.substring(0, end) + "..." + Hashing.sha256().hashUnencodedChars(text);
  }

  public static boolean isClipped(String text) {
    return text.length() > LONGEST;
  }
}
