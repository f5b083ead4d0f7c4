wormfold_layer(wormfold_collectives wormfold_hardware fmt::fmt)

# Each collective has a `ring` or a `binomial` of its own.
file(GLOB algorithms CONFIGURE_DEPENDS src/algorithms/*.cpp)
set_property(SOURCE ${algorithms} PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
