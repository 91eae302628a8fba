/** Numbers and ids that the peer cannot predict. */
@Internal
@NullMarked
package dev.tandem.bridge.random;

import dev.tandem.Internal;
import org.jspecify.annotations.NullMarked;
