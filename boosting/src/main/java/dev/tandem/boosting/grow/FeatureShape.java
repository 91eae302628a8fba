package dev.tandem.boosting.grow;

/**
 * All that the grower knows of a feature.
 *
 * @param bins how many there are; the last holds the missing values
 * @param categorical whether the others have no order
 */
public record FeatureShape(int bins, boolean categorical) {
  /** The most categories that one column keeps. */
  public static final int MAX_CATEGORIES = 32_768;

  int missingBin() {
    return bins - 1;
  }
}
