#pragma once

// Direct3D 12's declarations: Windows's own, or elsewhere vkd3d's.

#ifndef NOMINMAX
#define NOMINMAX
#endif

#ifdef _WIN32
#include <d3d12.h>
#else
#ifndef WIDL_EXPLICIT_AGGREGATE_RETURNS
#define WIDL_EXPLICIT_AGGREGATE_RETURNS
#endif
#include <vkd3d_windows.h>
// The header above has to come first.
#include <vkd3d_d3d12.h>
#endif
