kiln_library(assets PUBLIC psokiln::device glm::glm Vulkan::Headers
    PRIVATE gltf_and_stb assimp::assimp draco::draco meshoptimizer::meshoptimizer OpenEXR::OpenEXR TIFF::TIFF)
