/** The mark of Tandem's internal packages. */
@Internal
@NullMarked
package dev.tandem;

import org.jspecify.annotations.NullMarked;
