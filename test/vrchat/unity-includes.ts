/** Stands in for what the shaders use of Unity's includes. Its names and meanings are those of 2022.3. */
export const UNITY_CG = `
#define Texture2D_float Texture2D
#define UNITY_BRANCH [branch]
#define UNITY_LOOP [loop]
#define UNITY_UNROLL [unroll]
#define UNITY_INITIALIZE_OUTPUT(type, name) name = (type)0;
float4x4 unity_ObjectToWorld, unity_WorldToObject;
float4 _ScreenParams, _ProjectionParams, unity_FogColor, unity_FogParams;

#if defined(UNITY_SINGLE_PASS_STEREO) || defined(STEREO_INSTANCING_ON) || defined(STEREO_MULTIVIEW_ON)
    #define USING_STEREO_MATRICES
    float4x4 unity_StereoMatrixV[2], unity_StereoMatrixInvV[2], unity_StereoMatrixVP[2];
    float3 unity_StereoWorldSpaceCameraPos[2];
    #define UNITY_MATRIX_V unity_StereoMatrixV[unity_StereoEyeIndex]
    #define UNITY_MATRIX_I_V unity_StereoMatrixInvV[unity_StereoEyeIndex]
    #define UNITY_MATRIX_VP unity_StereoMatrixVP[unity_StereoEyeIndex]
#else
    float4x4 unity_MatrixV, unity_MatrixInvV, unity_MatrixVP;
    #define UNITY_MATRIX_V unity_MatrixV
    #define UNITY_MATRIX_I_V unity_MatrixInvV
    #define UNITY_MATRIX_VP unity_MatrixVP
#endif

#if defined(STEREO_INSTANCING_ON)
    static uint unity_StereoEyeIndex = 0;
    #define UNITY_VERTEX_INPUT_INSTANCE_ID uint instanceID : SV_InstanceID;
    #define UNITY_SETUP_INSTANCE_ID(input) unity_StereoEyeIndex = input.instanceID & 1;
#else
    int unity_StereoEyeIndex;
    #define UNITY_VERTEX_INPUT_INSTANCE_ID
    #define UNITY_SETUP_INSTANCE_ID(input)
#endif
#define UNITY_VERTEX_OUTPUT_STEREO
#define UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(output)

#define UNITY_CALC_FOG_FACTOR_RAW(depth) float unityFogFactor = (depth) * unity_FogParams.z + unity_FogParams.w
float4 UnityApplyLinearShadowBias(float4 position) { return position; }
`;
